"""The helper, the watchdog and the program's own threads, under ThreadSanitizer."""

from pathlib import Path

import pytest
from harness.jobs import ROOT, Result, Word, run, succeeded
from harness.native import collrun
from mpi_jobs import launch, library

THREADS = ROOT / "build/threads"
# ThreadSanitizer cannot start where a kernel spreads addresses widely.
START: list[Word] = ["setarch", "-R"]
# UCX's own hooks into mmap would go before the sanitizer's.
SANITIZER: dict[str, Word] = {"TSAN_OPTIONS": "atexit_sleep_ms=0", "UCX_MEM_EVENTS": "no"}
ALL_WATCHING: dict[str, Word] = {**SANITIZER, "COLL_CHECK": 1, "COLL_TIMEOUT": 200}


def without_races(job: Result) -> Result:
    assert "ThreadSanitizer" not in job.stderr, job.stderr[:12000]
    return job


@pytest.mark.parametrize("scenario", ["threads_on_their_own_teams", "finishes_unattended", "persistent_in_any_order"])
def test_native_threads_and_the_helper(scenario: str, tmp_path: Path) -> None:
    job = run([*collrun([1, 1, 2]), *START, THREADS / "tests/scenarios", scenario], hosts=2,
              env={**ALL_WATCHING, "COLL_REPORT": tmp_path / "report.json"})
    succeeded(without_races(job))


@pytest.mark.parametrize("nodes", [[1, 1, 1], [1, 2]], ids=["one_node", "two_nodes"])
def test_messages_and_callbacks(nodes: list[int]) -> None:
    for case in "threads_send_on_one_team", "callbacks_run_without_the_program":
        succeeded(without_races(run([*collrun(nodes), *START, THREADS / "tests/runtime_services", case],
                                    hosts=max(nodes), env=SANITIZER)))


def test_the_watchdog_ends_a_call() -> None:
    job = run([*collrun([1, 1, 1, 1]), *START, THREADS / "tests/faults", "waits_elsewhere"], hosts=1,
              env={**SANITIZER, "COLL_TIMEOUT": 1})
    assert "has waited 1 s" in without_races(job).stderr


def test_threads_behind_an_mpi() -> None:
    program = [*START, THREADS / "tests/cases_mpich", "threads_on_different_communicators", "random_mix"]
    job = launch("mpich", program, env={**ALL_WATCHING, "LD_PRELOAD": library(THREADS), "THREADS": 1, "ROUNDS": 40})
    without_races(job.result)
    job.served()
