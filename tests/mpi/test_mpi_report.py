"""The report behind an MPI: where the time went, who was late, and what a job that fails leaves."""

import json
import os
import pwd
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, RELEASE, Word, run, succeeded
from mpi_jobs import cases, each_abi, launch, library

Row = dict[str, Any]


def row_of(report: dict[str, Any], collective: str) -> Row:
    row: Row
    (row,) = (row for row in report["calls"] if row["collective"] == collective)
    return row


@pytest.mark.parametrize(("abi", "call", "nodes"), [
    ("openmpi", "barrier", 2), ("openmpi", "bcast", 1), ("openmpi", "gather_and_bcast", 2),
    ("openmpi", "iallreduce", 1), ("mpich", "iallreduce", 2), ("mpich", "persistent", 1)])
def test_the_rank_that_stalls_is_named_with_what_it_cost(abi: str, call: str, nodes: int) -> None:
    report = cases(abi, "rank_stalls", ranks=4, nodes=nodes, env={"CALL": call, "COLL_WAIT": "sleep"}).served().report
    late = report["late_rank"]
    assert (late["rank"], late["host"]) == (2, f"node{nodes}")
    # Two stalls of a second, less what the others needed to enter their calls meanwhile.
    assert 1.2 < late["seconds"] <= report["run_seconds"] * 1.1
    assert 0 < report["waiting_seconds"] <= report["collective_seconds"] <= report["run_seconds"]


def test_a_balanced_job_names_nobody() -> None:
    report = cases("openmpi", "steps_on_made_up_time", ranks=4, modules=["made_up_time"]).served().report
    assert "late_rank" not in report and report["run_seconds"] >= 200


@each_abi
@pytest.mark.parametrize("served", [True, False], ids=["served", "hosts"])
def test_rows_have_their_communicator_bytes_time_and_call_site(abi: str, served: bool) -> None:
    outcome = cases(abi, "calls_on_several_communicators", ranks=4, nodes=2, env={"COLL_DISABLE": int(not served)})
    report = outcome.passed().report
    assert outcome.count(host=not served) == 30 and not outcome.rows(host=served)
    trade, bcast = row_of(report, "alltoallv"), row_of(report, "bcast")
    assert trade["communicator"] == {"name": "pairs <b>", "ranks": 2, "nodes": 1}
    assert bcast["communicator"] == {"name": "MPI_COMM_WORLD", "ranks": 4, "nodes": 2}
    assert [(row["calls"], row["bytes"], row["max_bytes"]) for row in (trade, bcast)] == [(20, 1000, 1024), (10, 48, 64)]
    assert trade["run_seconds"] > 0 and trade["why"] == ("the default" if served else "COLL_DISABLE")
    assert report["one_rank_calls"]["calls"] == 40

    source = Path(__file__).with_name("cases").joinpath("profile.c").read_text().splitlines()
    for frame, function, text in [("at", "trade_blocks", "MPI_Alltoallv("), ("called_from", "calls_on_several", "trade_blocks(")]:
        (line,) = re.findall(rf"^{function}\S* \(profile.c:(\d+)\)$", trade["sites"][0][frame])
        assert text in source[int(line) - 1]


@each_abi
@pytest.mark.long(abi=["openmpi"])
def test_the_waits_for_the_hosts_requests_are_their_time(abi: str) -> None:
    for call, collective in [("iallreduce", "allreduce"), ("persistent", "barrier")]:
        outcome = cases(abi, "rank_stalls", ranks=3, env={"CALL": call, "COLL_DISABLE": 1}).passed()
        row = row_of(outcome.report, collective)
        assert (row["algorithm"], row["calls"]) == ("host", 80) and row["run_seconds"] > 0.6


def test_the_printed_report_opens_with_the_run_and_shows_what_matters() -> None:
    def printed(**more: Word) -> list[str]:
        return cases("openmpi", "random_mix", ranks=2, env={"COLL_REPORT": 1, "ROUNDS": 100, **more}).passed().messages()

    few, every = printed(), printed(COLL_REPORT_ROWS="all")
    assert re.fullmatch(r"libcoll: cases_openmpi ran .*s: \S+% in collectives \(.*s\), and \S+% of that waiting.*", few[0])
    assert "more rows" in few[-1] and "more row" not in every[-1] and len(few) < 40 < len(every)


@pytest.mark.parametrize(("abi", "aborts"), [("openmpi", 1), ("mpich", 0)])
def test_a_job_that_ends_badly_leaves_what_rank_0_knew(abi: str, aborts: int, tmp_path: Path) -> None:
    file = tmp_path / "report.json"
    assert cases(abi, "ends_badly", ranks=3, env={"COLL_REPORT": file, "ABORTS": aborts}).result.returncode
    report = json.loads(file.read_text())
    assert row_of(report, "allreduce")["calls"] == 30 and report["unfinished"]["in_call"]["collective"] == "barrier"
    assert "It had been in barrier on MPI_COMM_WORLD" in succeeded(run([BUILD / "bin/collinfo", "report", file])).stdout


@pytest.mark.parametrize(("abi", "name", "slurm", "cores"), [("openmpi", "Open MPI v", "4", 8), ("mpich", "MPICH Version: ", "", 6)])
def test_the_report_says_who_ran_what_and_when(abi: str, name: str, slurm: str, cores: int) -> None:
    before = datetime.now(UTC).replace(microsecond=0)
    report = cases(abi, "sum", env={"SLURM_CPUS_PER_TASK": slurm, "OMP_NUM_THREADS": "3,2", "USER": "somebody else", "TZ": "JST-9"}).served().report
    assert before <= datetime.fromisoformat(report["started"]) <= datetime.now(UTC)
    assert re.fullmatch(rf"{name}[\d.]+", report["mpi"]) and report["cores"] == cores
    assert report["user"] == pwd.getpwuid(os.getuid()).pw_name
    assert report["libcoll"] in succeeded(run([BUILD / "bin/collinfo", "--version"])).stdout.split()


def test_a_python_program_goes_by_its_script(tmp_path: Path) -> None:
    script = tmp_path / "my solver.py"
    script.write_text("from mpi4py import MPI\nMPI.COMM_WORLD.Barrier()\nprint('passed on')\n")
    outcome = launch("openmpi", ["/usr/bin/python3", "-B", "-m", "mpi4py", script],
                     env={"LD_PRELOAD": library(RELEASE)})
    assert outcome.served().report["program"] == "my solver.py"


def test_the_report_leaves_the_programs_heap_alone() -> None:
    launch("mpich", [RELEASE / "tests/cases_mpich", "calls_leave_the_heap_alone"],
           env={"LD_PRELOAD": library(RELEASE), "MAPPED_BYTES": 4 << 20, "COLL_MEASURE": 0}).served()
