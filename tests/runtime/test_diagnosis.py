"""COLL_CHECK, COLL_TIMEOUT and the report's account of late ranks."""

import json
import re
from pathlib import Path

import pytest
from harness.jobs import BUILD, succeeded
from harness.native import run_native

FAULTS = BUILD / "tests/faults"
NODES = [1, 1, 2, 2]
TIMEOUT, MISMATCH = 12, 13


def said(stderr: str) -> list[str]:
    return re.findall(r"^libcoll: (.*)", stderr, flags=re.MULTILINE)


@pytest.mark.parametrize(
    "fault, message",
    [
        ("other_root", "ranks 0-2 bcast 800 bytes from root 0; rank 3 bcast 800 bytes from root 1"),
        ("other_collective", "ranks 0, 2-3 allreduce 8 bytes of int64 by sum; rank 1 barrier"),
        ("other_size", "ranks 0-1, 3 allgather 16 bytes; rank 2 allgather 24 bytes"),
        (
            "other_type_and_op",
            "ranks 0, 3 allreduce 8 bytes of int64 by sum; rank 1 allreduce 8 bytes of double by sum;"
            " rank 2 allreduce 8 bytes of int64 by max",
        ),
        ("other_block", "in gatherv, rank 2 sends 32 bytes to rank 1, which expects 8"),
    ],
)
def test_check_names_the_ranks_that_differ_before_data_is_harmed(fault: str, message: str) -> None:
    job = run_native([FAULTS, fault], NODES, {"COLL_CHECK": 1})
    assert job.returncode == MISMATCH, job.stderr
    assert said(job.stderr) == [f"call 2 on the world differs: {message}"]


@pytest.mark.parametrize(
    "fault, message",
    [
        ("other_collective", r"rank \d (barrier; rank \d allreduce .*|allreduce 8 bytes of int64 by sum; rank 1 barrier)"),
        ("finishes_early", r"rank \d allreduce 8 bytes of int64 by sum; rank 3 has freed it or finalized"),
    ],
)
def test_calls_that_differ_are_named_by_default(fault: str, message: str) -> None:
    job = run_native([FAULTS, fault], [1, 2, 3, 4])
    assert job.returncode == MISMATCH, job.stderr
    assert re.search(f"call 2 on the world differs: {message}", job.stdout)


def test_right_calls_pass_the_check_and_the_timeout() -> None:
    settings = {"COLL_CHECK": 1, "COLL_TIMEOUT": 200}
    assert not succeeded(run_native([BUILD / "tests/random_calls", 5, 1, 50_000], [1, 1, 2], settings)).stderr


@pytest.mark.parametrize(
    "fault, nodes, ending",
    [
        ("never_comes", [1, 1, 1, 1], r"rank 2 \(node1, pid \d+\), which has not entered it"),
        ("never_comes", NODES, r"rank 2 \(node2, pid \d+\), which has not entered it"),
        ("is_stopped", NODES, r"rank 2 \(node2, pid \d+\), which does not answer: dead, stopped or cut off"),
    ],
)
def test_timeout_names_the_missing_rank_once(fault: str, nodes: list[int], ending: str) -> None:
    job = run_native([FAULTS, fault], nodes, {"COLL_TIMEOUT": 2})
    assert job.returncode == TIMEOUT, job.stderr
    (message,) = said(job.stderr)
    assert re.fullmatch(rf"allreduce 2 on the world has waited 2 s for {ending}", message)
    assert f"status {TIMEOUT}: {message}" in job.stdout


@pytest.mark.long
def test_no_rank_is_taken_for_dead_while_answers_still_come() -> None:
    job = run_native([FAULTS, "answers_trickle_in"], NODES, {"COLL_TIMEOUT": 1})
    assert job.returncode == TIMEOUT, job.stderr
    (message,) = said(job.stderr)
    assert re.search(r"for rank 1 \(.*\), rank 2 \(.*\), rank 3 \(.*\), which have not entered it$", message)


def test_timeout_tells_where_a_missing_rank_waits_instead() -> None:
    job = run_native([FAULTS, "waits_elsewhere"], NODES, {"COLL_TIMEOUT": 2})
    assert job.returncode == TIMEOUT, job.stderr
    assert re.search(r"\(rank (3 waits in barrier 1 on a team|0 waits in allreduce 2 on the world)\)", job.stderr)


def test_the_report_names_the_rank_that_is_most_often_last(tmp_path: Path) -> None:
    succeeded(run_native([FAULTS, "is_always_late"], NODES, {"COLL_REPORT": tmp_path / "report.json"}))
    report = json.loads((tmp_path / "report.json").read_text())
    last = report["most_often_last"]
    assert (last["rank"], last["host"], last["of_calls"]) == (2, "node2", 9)
    (barrier,) = (row for row in report["calls"] if row["collective"] == "barrier")
    assert barrier["seconds"] / 2 < barrier["waiting_seconds"] <= barrier["seconds"]


def test_a_rank_that_frees_and_finishes_late_is_no_timeout() -> None:
    job = run_native([FAULTS, "frees_late"], [1, 1], {"COLL_REPORT": 1, "COLL_TIMEOUT": 3})
    assert "served 2 of 2" in succeeded(job).stderr
