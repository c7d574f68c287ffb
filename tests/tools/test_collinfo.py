"""collinfo's commands, and the schema that ships with the table format."""

import json
import re
from pathlib import Path

import pytest
from harness.jobs import BUILD, ROOT, Result, Word, run, succeeded
from harness.native import run_native

COLLINFO = BUILD / "bin/collinfo"


def collinfo(*words: Word, **env: Word) -> Result:
    return run([COLLINFO, *words], env=env)


def table(folder: Path, *rules: dict[str, object], **more: object) -> Path:
    path = folder / "site.json"
    path.write_text(json.dumps({"format": 1, "rules": rules, **more}))
    return path


def test_check_fails_on_a_fault_and_warns_of_an_idle_rule(tmp_path: Path) -> None:
    faulty = collinfo("check", table(tmp_path, {"algorithm": "rign"}))
    assert faulty.returncode == 1 and 'site.json: rule 1: no algorithm "rign"' in faulty.stderr
    idle = succeeded(collinfo("check", table(tmp_path, {"algorithm": "binomial"}, {"algorithm": "ring"})))
    assert "rule 2: warning: it can never match: rule 1 takes all its calls first" in idle.stderr
    assert "2 rules and 1 warning" in idle.stdout
    assert collinfo("check", tmp_path / "missing").returncode == 1


def test_explain_names_the_rule_and_why_each_other_algorithm_lost(tmp_path: Path) -> None:
    site = table(tmp_path, {"collective": "allreduce", "min_nodes": 16, "algorithm": "binomial", "radix": 4},
                 {"algorithm": "recursive_doubling"})
    text = succeeded(collinfo("explain", "allreduce", "--bytes", "64K", "--nodes", 16, "--ppn", 32,
                              "--noncommutative", COLL_TABLE=site)).stdout
    for line in ("65536 bytes on 512 ranks", "Choice: +binomial/radix=4", "Reason: +site.json rule 1",
                 'Rule: .*"min_nodes": 16', "recursive_doubling .* site.json rule 2 names it, but comes later",
                 "ring .* it needs a commutative operation"):
        assert re.search(line, text), text


def test_a_tables_latency_steers_the_cost_model(tmp_path: Path) -> None:
    def ring_time(latency: int) -> float:
        text = succeeded(collinfo("explain", "barrier", "--nodes", 8, "--ppn", 1,
                                  COLL_TABLE=table(tmp_path, latency_us=latency))).stdout
        return float(re.findall(r" ring +(\S+)", text)[0])

    # The ring goes round twice, in 14 hops.
    assert ring_time(1000) - ring_time(100) == pytest.approx(14 * 900)


EPYC = "package:2 numa:4 l3:2 core:8 pu:1"


def test_explain_prices_a_described_node_in_parts_that_add_up(tmp_path: Path) -> None:
    text = succeeded(collinfo("explain", "allreduce", "--bytes", "64K", "--topology", EPYC)).stdout
    assert "128 ranks. Caches or clusters: 16, NUMA domains: 8, packages: 2" in text
    rows = [list(map(float, row.split())) for row in re.findall(r"^((?: +[\d.]+){8})  two_level/method", text, re.M)]
    assert len(rows) == 5 and all(row[0] == pytest.approx(sum(row[1:]), abs=0.05) for row in rows)

    succeeded(run(["lstopo-no-graphics", "--input", EPYC, tmp_path / "node.xml"]))
    assert collinfo("explain", "allreduce", "--bytes", "64K", "--topology", tmp_path / "node.xml").stdout == text
    assert ", crowded" in succeeded(collinfo("explain", "barrier", "--topology", EPYC, "--ppn", 129)).stdout
    succeeded(collinfo("explain", "barrier", "--topology", "here"))


def test_a_tables_node_figures_steer_the_choice(tmp_path: Path) -> None:
    def choice(**figures: float) -> str:
        text = succeeded(collinfo("explain", "gather", "--bytes", "1M", "--topology", EPYC,
                                  COLL_TABLE=table(tmp_path, **figures))).stdout
        assert all(re.search(rf"{key} +\S+\*", text) for key in figures)
        return str(re.findall(r"Choice: +(\S+)", text)[0])

    assert choice(single_copy_gb_per_s=1000, node_bandwidth_gb_per_s=1000, cache_bandwidth_gb_per_s=1) == "two_level/method=direct"
    assert "direct" not in choice(single_copy_gb_per_s=0.01)


def test_the_schema_and_the_manual_have_every_figure_of_a_node() -> None:
    keys = set(re.findall(r"\w+_(?:us|gb_per_s)\b", succeeded(collinfo("explain", "barrier")).stdout))
    known = json.loads((ROOT / "tuning/table.schema.json").read_text())["properties"]
    assert keys == {key for key in known if "allOf" in known[key]}
    assert all(f"`{key}`" in (ROOT / "docs/reference/tables.md").read_text() for key in keys)


def test_algorithms_lists_aliases_and_costs() -> None:
    text = succeeded(collinfo("algorithms", "gather", "--nodes", 16, "--bytes", 100)).stdout
    assert re.search(r"binomial +4 +0 +1500 +also named recursive_doubling, rabenseifner", text), text


def test_the_schema_has_the_registrys_names() -> None:
    text = succeeded(collinfo("algorithms")).stdout
    names = json.loads((ROOT / "tuning/table.schema.json").read_text())["definitions"]
    assert names["collective"]["enum"] == re.findall(r"^(\w+) +rounds", text, re.M)
    assert {*names["flat_algorithm"]["enum"], "two_level", "combining"} == set(re.findall(r"^  (\w+)", text, re.M))


def test_verify_proves_what_was_asked_for() -> None:
    text = succeeded(collinfo("verify", "allreduce,scan", "--algorithm", "ring", "--ranks", "2-4,7", "--trials", 5)).stdout
    # On each of four rank counts: five trials, and one of the declared cost.
    assert re.findall(r"(\w+) +ring +(\d+) calls proved", text) == [("allreduce", "24"), ("scan", "24")]
    assert text.endswith("2 right, 0 wrong\n")


def test_settings_shows_values_and_fails_on_a_bad_one() -> None:
    assert "COLL_POOL=64M\n" in succeeded(collinfo("settings", COLL_POOL="64M")).stdout
    bad = collinfo("settings", COLL_POOL="x")
    assert bad.returncode == 1 and "expected a size" in bad.stderr


def test_topology_shows_the_machine_and_each_rank() -> None:
    text = succeeded(collinfo("topology", HWLOC_SYNTHETIC="package:2 l3:2 core:4 pu:1")).stdout
    assert " 2 packages" in text and " 16 cores" in text
    text = succeeded(run_native([COLLINFO, "topology"], [1, 2, 1])).stdout
    assert re.findall(r"(\d) +(\d) +(node\d)", text) == [("0", "0", "node1"), ("1", "1", "node2"), ("2", "0", "node1")]


@pytest.mark.parametrize(("words", "complaint"), [
    ("explian", 'Did you mean "explain"?'),
    ("explain", "name one collective"),
    ("explain bcast --nodse 2", "Did you mean --nodes?"),
    ("explain bcast --nodes 0", "expected a number"),
    ("explain bcast --nodes 1M --ppn 2", "at most 1048576 ranks"),
    ("explain bcast --topology nonsense", "hwloc cannot read the topology"),
    ("verify --algorithm rng", 'Did you mean "ring"?'),
    ("verify --ranks 5-2", "expected a number"),
    ("check", "name a table"),
])
def test_a_bad_command_line_is_explained(words: str, complaint: str) -> None:
    result = collinfo(*words.split())
    assert result.returncode == 2 and complaint in result.stderr
