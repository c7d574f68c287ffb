"""What users wrote and stored with release 0.1.0 still works. That release's tools made the files here."""

import json
import re
import shutil
from pathlib import Path

from harness.jobs import BUILD, RELEASE, ROOT, run, succeeded
from harness.native import report_rows, run_native

HERE = Path(__file__).resolve().parent
COLLINFO = BUILD / "bin/collinfo"


def declarations(header: Path) -> set[str]:
    text = succeeded(run(["cc", "-fpreprocessed", "-dD", "-E", "-P", header])).stdout
    statements = re.split(r"[;{}]|(?<=\d),|(?=#)|(?<=\)1\))", text)
    return {re.sub(r"\s", "", each) for each in statements}


def test_every_declaration_and_constant_stands() -> None:
    released = declarations(HERE / "coll/coll.h")
    assert {"COLL_SUM=1", "coll_statuscoll_finalize(void)"} <= released
    assert released <= declarations(ROOT / "include/coll/coll.h")


def test_a_program_runs_with_its_table_and_settings(tmp_path: Path) -> None:
    succeeded(run(["cc", HERE / "program.c", f"-L{RELEASE}/lib", f"-Wl,-rpath,{RELEASE}/lib", "-l:libcoll.so.1",
                   "-o", tmp_path / "program"]))
    settings = {"COLL_TABLE": str(HERE / "tuned.json"), "COLL_REPORT": str(tmp_path / "report.json"),
                "COLL_ALGORITHM": "reduce:binomial", "COLL_TIMEOUT": "200", "COLL_CHECK": "1", "COLL_POOL": "64M",
                "COLL_REPRODUCIBLE": "0", "COLL_TRANSPORT": "ucx", "COLL_HOST_BUFFERS": "1"}
    assert succeeded(run_native([tmp_path / "program"], [1, 1], settings)).stdout == "3 12 21\n"
    chosen = {row["collective"]: row["algorithm"] for row in report_rows(tmp_path / "report.json")}
    assert chosen["allreduce"].startswith("two_level/method=relay") and chosen["reduce"] == "binomial"


def test_tables_open_whole() -> None:
    for table in (HERE / "tuned.json", HERE / "builtin.json"):
        count = len(json.loads(table.read_text())["rules"])
        assert f"{count} rules and 0 warnings" in succeeded(run([COLLINFO, "check", table])).stdout


def test_a_report_opens_whole() -> None:
    rows = report_rows(HERE / "report.json")
    text = succeeded(run([COLLINFO, "report", "--all", HERE / "report.json"])).stdout
    served = sum(row["calls"] for row in rows if row["algorithm"] != "host")
    assert f"served {served} of {sum(row['calls'] for row in rows)} collective calls of solver" in text
    for row in rows:
        assert re.search(rf" {row['calls']} .* {row['collective']} .* {row['algorithm']}", text), row


def test_an_interrupted_tuning_goes_on(tmp_path: Path) -> None:
    shutil.copy(HERE / "half.json.partial", tmp_path)
    log = succeeded(run_native([BUILD / "bin/colltune", "-o", tmp_path / "half.json", "--seconds", "0.5",
                                "--collectives", "barrier,bcast,scan", "-m", "8,"], [1, 1])).stderr
    assert "resuming" in log and re.findall(r"\] (\w+) on", log) == ["bcast", "scan"]
    assert "barrier" in (tmp_path / "half.json").read_text()
