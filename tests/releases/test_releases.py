"""What users wrote and stored with each release still works.

A release's own tools wrote the tables and reports in its folder, and accepted the site's files there. None of them ever changes.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness.jobs import BUILD, RELEASE, ROOT, run, succeeded
from harness.native import report_rows, run_native

HERE = Path(__file__).resolve().parent
FIRST, SECOND = HERE / "0.1.0", HERE / "0.2.0"
COLLINFO = BUILD / "bin/collinfo"


def declarations(header: Path) -> set[str]:
    text = succeeded(run(["cc", "-fpreprocessed", "-dD", "-E", "-P", header])).stdout
    statements = re.split(r"[;{}]|(?<=\d),|(?=#)|(?<=\)1\))", text)
    return {re.sub(r"\s", "", each) for each in statements}


def test_every_declaration_and_constant_stands() -> None:
    released = declarations(FIRST / "coll/coll.h")
    assert {"COLL_SUM=1", "coll_statuscoll_finalize(void)"} <= released
    assert released <= declarations(ROOT / "include/coll/coll.h")


def test_a_program_runs_with_its_table_and_settings(tmp_path: Path) -> None:
    succeeded(run(["cc", FIRST / "program.c", f"-L{RELEASE}/lib", f"-Wl,-rpath,{RELEASE}/lib", "-l:libcoll.so.1",
                   "-o", tmp_path / "program"]))
    settings = {"COLL_TABLE": str(FIRST / "tuned.json"), "COLL_REPORT": str(tmp_path / "report.json"),
                "COLL_ALGORITHM": "reduce:binomial", "COLL_TIMEOUT": "200", "COLL_CHECK": "1", "COLL_POOL": "64M",
                "COLL_REPRODUCIBLE": "0", "COLL_TRANSPORT": "ucx", "COLL_HOST_BUFFERS": "1"}
    assert succeeded(run_native([tmp_path / "program"], [1, 1], settings)).stdout == "3 12 21\n"
    chosen = {row["collective"]: row["algorithm"] for row in report_rows(tmp_path / "report.json")}
    assert chosen["allreduce"].startswith("two_level/method=relay") and chosen["reduce"] == "binomial"


def name_of(path: Path) -> str:
    return str(path.relative_to(HERE))


@pytest.mark.parametrize("table", sorted(set(HERE.glob("*/*.json*")) - set(HERE.glob("*/report.json"))), ids=name_of)
def test_a_table_opens_whole(table: Path) -> None:
    count = len(json.loads(table.read_text())["rules"])
    assert f"{count} rules and 0 warnings" in succeeded(run([COLLINFO, "check", table])).stdout


@pytest.mark.parametrize(("table", "size", "choice"), [
    ("tuned.json", "20K", "two_level/method=flat"), ("trials.json", "128K", "two_level/method=relay"),
    ("half.json.partial", "4M", "two_level/method=relay/segment=256K")])
def test_a_stored_rule_still_decides(table: str, size: str, choice: str) -> None:
    text = succeeded(run([COLLINFO, "explain", "allreduce", "--bytes", size], env={"COLL_TABLE": SECOND / table})).stdout
    assert f"Choice:  {choice}" in text and re.search(f"Reason: .*{table}", text), text


@pytest.mark.parametrize("report", sorted(HERE.glob("*/report.json")), ids=name_of)
def test_a_report_opens_whole(report: Path) -> None:
    rows = report_rows(report)
    text = succeeded(run([COLLINFO, "report", "--all", report])).stdout
    served = sum(row["calls"] for row in rows if row["algorithm"] != "host")
    assert f"served {served} of {sum(row['calls'] for row in rows)} collective calls of solver" in text
    for row in rows:
        assert re.search(rf" {row['calls']} .* i?{row['collective']} .* {row['algorithm']}", text), row
    assert ("saves" in text) == ("comparison" in json.loads(report.read_text()))


def test_a_sites_files_still_hold(tmp_path: Path) -> None:
    shutil.copytree(SECOND, tmp_path / "etc/libcoll")
    shutil.copytree(RELEASE / "lib/libcoll", tmp_path / "lib/libcoll")
    for folder in ("bin", "legacy"):
        (tmp_path / folder).mkdir()
    shown = succeeded(run([shutil.copy(COLLINFO, tmp_path / "bin"), "settings"])).stdout
    assert re.findall(r"^COLL_\w+=.*", shown, re.MULTILINE) == [
        "COLL_DISABLE=scan,exscan", "COLL_REPORT=1", "COLL_TIMEOUT=1800", "COLL_WAIT=yield"]
    preload = f"LD_PRELOAD={shutil.copy(RELEASE / 'lib/libcoll_mpi.so', tmp_path / 'lib')}"
    for name, is_excluded in (("solver.mpich", True), ("legacy/solver", True), ("solver", False)):
        program = shutil.copy(RELEASE / "tests/cases_mpich", tmp_path / name)
        assert ("served" in succeeded(run_native(["env", preload, program, "sum"], [1])).stderr) != is_excluded
