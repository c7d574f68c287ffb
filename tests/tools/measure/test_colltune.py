"""colltune's tables: they take effect, survive failures, resume and merge."""

import json
import re
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, ROOT, Word, run, succeeded
from harness.native import report_rows, run_native
from measuring import COLLBENCH, COLLTUNE, LOPSIDED_HOST, run_under

# For runs whose races must all begin, even on a slow machine. They end long before this.
AMPLE_TIME: list[Word] = ["--seconds", 30]


def checked(table: Path) -> dict[str, Any]:
    assert "0 warnings" in succeeded(run([BUILD / "bin/collinfo", "check", table])).stdout
    succeeded(run(["/usr/bin/python3", "-m", "jsonschema", "-i", table, ROOT / "tuning/table.schema.json"]))
    document: dict[str, Any] = json.loads(table.read_text())
    return document


@pytest.mark.long
def test_a_tuned_rule_shows_in_the_report_of_a_job(tmp_path: Path) -> None:
    site, report = tmp_path / "site.json", tmp_path / "report.json"
    # A busy machine can drown any gain in noise, and the tuner then rightly writes no rule.
    for seconds in [3, 6, 12, 24, 48]:
        tuned = succeeded(run_under("openmpi", ["env", LOPSIDED_HOST, "COLL_TRANSPORT=host", "COLL_POOL=0", COLLTUNE,
                                                "--output", site, "--seconds", seconds, "--collectives", "allgather",
                                                "-m", "8,"]))
        if json.loads(site.read_text())["rules"]:
            break
    assert "Gain over the built-in choices" in tuned.stdout and "s left] allgather on 2 ranks" in tuned.stderr
    document = checked(site)
    assert [(rule["collective"], rule["algorithm"]) for rule in document["rules"]] == [("allgather", "host")]
    assert document["measured"][0]["where"] == "node1" and "Open MPI" in document["measured"][0]["mpi"]

    succeeded(run_under("openmpi", ["env", f"COLL_TABLE={site}", f"COLL_REPORT={report}", COLLBENCH,
                                    "allgather", "-m", "8,", "-i", 1, "-a", "libcoll"]))
    assert [(row["algorithm"], row["why"]) for row in report_rows(report)] == [("host", "site.json rule 1")]


def test_sub_teams_and_the_network_are_measured(tmp_path: Path) -> None:
    site = tmp_path / "site.json"
    result = succeeded(run_native([COLLTUNE, "-o", site, "--seconds", 3, "--collectives", "bcast", "-m", "8,8K"],
                                  [1, 1, 2, 2]))
    assert re.findall(r"bcast on (\d ranks on \d)", result.stderr) == ["4 ranks on 2", "2 ranks on 2", "2 ranks on 1"]
    document = checked(site)
    assert document["latency_us"] > 0 and document["bandwidth_gb_per_s"] > 0
    assert any(key in document for key in ("turn_us", "cache_latency_us", "numa_latency_us"))
    assert [path.name for path in tmp_path.iterdir()] == ["site.json"]


def test_a_pair_of_ranks_gives_the_figures_of_its_distance_and_no_others(tmp_path: Path) -> None:
    site = tmp_path / "site.json"
    succeeded(run_native([COLLTUNE, "-o", site, "--seconds", 2, "--collectives", "barrier"], [1, 1]))
    figures = {key for key in checked(site) if key.endswith(("_us", "_gb_per_s"))}
    if figures == {"turn_us"}:
        pytest.skip("two ranks are crowded here")
    assert figures - {"single_copy_us", "single_copy_gb_per_s"} == {
        "cache_latency_us", "cache_bandwidth_gb_per_s", "message_us"}


def test_a_wrong_result_stops_the_run_which_spares_the_old_table_and_resumes(tmp_path: Path) -> None:
    site = tmp_path / "site.json"
    site.write_text("the old table")
    tune: list[Word] = [COLLTUNE, "-o", site, *AMPLE_TIME, "--collectives", "barrier,alltoall", "-m", "8,"]
    failed = run_under("openmpi", ["env", LOPSIDED_HOST, *tune])
    assert failed.returncode != 0 and "alltoall of 8 bytes by host gave a wrong result" in failed.stderr
    assert site.read_text() == "the old table"

    log = succeeded(run_under("openmpi", tune)).stderr
    assert "resuming" in log and re.findall(r"\] (\w+) on", log) == ["alltoall"]
    assert "alltoall" in json.dumps(checked(site)["measured"]) and not (tmp_path / "site.json.partial").exists()


def test_a_newer_run_replaces_what_it_measured_and_keeps_the_rest(tmp_path: Path) -> None:
    kept = {"collective": "bcast", "min_nodes": 2, "algorithm": "ring", "comment": "ours"}
    older = {"Format": 1, "latency_us": 5, "bandwidth_gb_per_s": 2, "Turn_US": 3, "Rules": [
        {"Collective": ["bcast", "reduce"], "max_nodes": 1, "max_bytes": "1K", "algorithm": "ring"}, kept]}
    fresh = {"collective": "bcast", "max_nodes": 1, "min_bytes": "1M", "algorithm": "binomial"}
    runs = [{"covers": [{"collective": ["bcast"], "max_nodes": 1}]}]
    (tmp_path / "a").write_text("\ufeff" + json.dumps(older))
    (tmp_path / "b").write_text(json.dumps({"format": 1, "latency_us": 7, "measured": runs, "rules": [fresh]}))
    succeeded(run([COLLTUNE, "--merge", "a", "b", "b", "-o", "a"], cwd=tmp_path))
    assert json.loads((tmp_path / "a").read_text()) == {
        "format": 1, "latency_us": 7, "bandwidth_gb_per_s": 2, "turn_us": 3, "measured": runs,
        "rules": [fresh, {"Collective": ["reduce"], "max_nodes": 1, "max_bytes": "1K", "algorithm": "ring"}, kept]}

    before = (tmp_path / "a").read_text()
    assert run([COLLTUNE, "--merge", "a", "missing", "-o", "a"], cwd=tmp_path).returncode == 1
    assert (tmp_path / "a").read_text() == before


@pytest.mark.parametrize(("words", "ranks", "complaint"), [
    ("", 2, "name the table to write"),
    ("-o /no/such/folder", 2, "cannot write /no/such/folder"),
    ("-o /dev/shm/t --seconds 0", 2, "expected a number above 0"),
    ("-o /dev/shm/t", 1, "one rank has nothing to tune"),
])
def test_a_run_that_cannot_succeed_does_not_begin(words: str, ranks: int, complaint: str) -> None:
    result = run_native([COLLTUNE, *words.split()], [1] * ranks)
    assert result.returncode == 2 and result.stderr.count(complaint) == 1


def test_a_report_decides_what_is_tuned(tmp_path: Path) -> None:
    def row(collective: str, max_bytes: int, seconds: float, waiting: float = 0) -> dict[str, Any]:
        return {"collective": collective, "max_bytes": max_bytes, "calls": 9, "run_seconds": seconds,
                "run_waiting_seconds": waiting, "algorithm": "ring", "why": "",
                "communicator": {"name": "pairs", "ranks": 2, "nodes": 2}}

    report, site = tmp_path / "report.json", tmp_path / "site.json"
    report.write_text(json.dumps({"format": 1, "program": "x", "ranks": 4, "nodes": 2, "transport": "ucx", "calls": [
        row("allgather", 4096, 5), row("bcast", 8, 0.01), row("barrier", 0, 9, 9), row("neighbor_alltoall", 0, 9)]}))
    result = succeeded(run_native([COLLTUNE, "-o", site, *AMPLE_TIME, "--from", report], [1, 1, 2, 2]))
    assert re.findall(r"\] (\w+ on \d ranks on \d)", result.stderr) == ["allgather on 2 ranks on 2"]
    (covered,) = checked(site)["measured"][0]["covers"]
    assert covered["min_bytes"] == "2K" and covered["max_bytes"] in ("2K", "4K")


def test_a_rule_that_does_not_hold_at_the_end_is_dropped(tmp_path: Path) -> None:
    site, partial = tmp_path / "site.json", tmp_path / "site.json.partial"
    tune: list[Word] = [COLLTUNE, "-o", site, *AMPLE_TIME, "--collectives", "bcast,alltoall", "-m", "4K,"]
    assert run_under("openmpi", ["env", LOPSIDED_HOST, *tune]).returncode != 0
    slow = {"collective": "bcast", "max_nodes": 1, "max_ranks_per_node": 2, "algorithm": "ring", "segment": 8}
    partial.write_text(json.dumps(json.loads(partial.read_text()) | {"rules": [slow]}))
    result = succeeded(run_under("openmpi", tune))
    assert "resuming" in result.stderr and "rules held when they were measured again" in result.stderr
    assert all(rule["collective"] != "bcast" for rule in checked(site)["rules"])


def test_a_table_that_gains_nothing_says_so(tmp_path: Path) -> None:
    # No race fits into so short a time.
    result = succeeded(run_native([COLLTUNE, "-o", tmp_path / "t", "--seconds", "0.000001", "--collectives", "bcast"], [1, 1]))
    assert "Wrote 0 rules" in result.stdout and "not worth using" in result.stdout
