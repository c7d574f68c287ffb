"""The tools on the longest tables and reports that they take, and on files that only look like them."""

import json
from pathlib import Path

import pytest
from harness.jobs import RELEASE, Result, Word, run, succeeded

RULES = 18_000


def limited(tool: str, *words: Word, mib: int = 1024) -> Result:
    return run(["prlimit", f"--as={mib << 20}", RELEASE / "bin" / tool, *words])


def long_table(path: Path, sizes: list[int], **more: object) -> Path:
    rules = [{"max_bytes": size, "algorithm": "host"} for size in sizes]
    path.write_text(json.dumps({"format": 1, "rules": rules, **more}, separators=(",", ":")))
    return path


@pytest.mark.parametrize("item", ["{}", "[]", "0", '""'])
def test_a_flood_of_empty_values_is_refused_in_little_memory(item: str, tmp_path: Path) -> None:
    (tmp_path / "r.json").write_text("[" + f"{item}," * (63_000_000 // (len(item) + 1)) + "0]")
    result = limited("collinfo", "report", tmp_path / "r.json", mib=256)
    (tmp_path / "r.json").unlink()
    assert result.returncode == 1 and "r.json: it is no report of libcoll's: it has more values" in result.stderr


def test_a_lack_of_memory_is_called_that(tmp_path: Path) -> None:
    (tmp_path / "r.json").write_text("[" + "{}," * 2_000_000 + "0]")
    assert limited("collinfo", "report", tmp_path / "r.json", mib=256).stderr.endswith("r.json: out of memory\n")


def test_the_one_idle_rule_of_a_long_table_is_found(tmp_path: Path) -> None:
    result = succeeded(limited("collinfo", "check", long_table(tmp_path / "t.json", [*range(1, RULES), 9000])))
    assert f"{RULES} rules and 1 warning" in result.stdout and f"rule {RULES}: " in result.stderr
    assert "rule 9000 takes all its calls first" in result.stderr


def test_thousands_of_warnings_are_counted_and_not_printed(tmp_path: Path) -> None:
    result = succeeded(limited("collinfo", "check", long_table(tmp_path / "t.json", [8] * RULES)))
    assert f"{RULES - 1} warnings" in result.stdout and result.stderr.count("\n") == 101


def test_long_tables_merge(tmp_path: Path) -> None:
    older = long_table(tmp_path / "a.json", [*range(RULES - 1000, RULES + 100)], comment=[*range(20_000)])
    newer = long_table(tmp_path / "b.json", [*range(1, RULES)], comment=[5])
    succeeded(limited("colltune", "--merge", older, newer, "-o", tmp_path / "both.json"))
    both = json.loads((tmp_path / "both.json").read_text())
    assert [rule["max_bytes"] for rule in both["rules"]] == [*range(1, RULES + 100)]
    assert sorted(both["comment"]) == [*range(20_000)]
