"""MPI programs whose buffers lie in the shared heap."""

import json
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, RELEASE, run, succeeded
from mpi_jobs import Outcome, Settings, cases, each_abi, each_debian_abi, launch, library

WAS_READ = "a_peers_heap_has_been_read"


def with_heap(abi: str, *names: str, before: tuple[str, ...] = (), env: Settings | None = None, **how: Any) -> Outcome:
    """A sanitizer has a malloc of its own, so this takes the plain build."""
    return launch(abi, [*before, RELEASE / f"tests/cases_{abi}", *names], **how,
                  env={"LD_PRELOAD": f"{library(RELEASE)}:{RELEASE}/lib/libcoll_heap.so", **(env or {})})


@each_abi
def test_mpi_alloc_mem(abi: str) -> None:
    cases(abi, "memory_from_mpi_is_shared", "short_memory_and_memory_with_hints_are_the_hosts", ranks=3,
          env={"COLL_ALGORITHM": "allreduce:two_level/method=slices"}).served()


@each_debian_abi
@pytest.mark.parametrize("nodes", [1, 2])
@pytest.mark.parametrize("algorithm", ["", "two_level/method=direct/segment=64", "two_level/method=slices"])
def test_every_kind_of_call_stays_right(abi: str, nodes: int, algorithm: str) -> None:
    with_heap(abi, "random_mix", *[WAS_READ][:bool(algorithm)], ranks=4, nodes=nodes,
              env={"COLL_ALGORITHM": algorithm, "COLL_MEASURE": 0}).served()


def test_ranks_may_differ() -> None:
    with_heap("mpich", "random_mix", ranks=3, last_rank=["env", f"LD_PRELOAD={library(RELEASE)}"],
              env={"COLL_ALGORITHM": "two_level/method=direct/segment=64"}).served()


def test_single_copies_need_no_leave_of_the_kernels() -> None:
    with_heap("mpich", "random_mix", WAS_READ, ranks=3, before=(f"{RELEASE}/tests/refuse_single_copy",),
              env={"COLL_ALGORITHM": "two_level/method=direct/segment=64", "UCX_TLS": "^cma"}).served()


def test_sums_keep_their_bits() -> None:
    with_heap("openmpi", "sums_follow_the_tree_over_ranks", WAS_READ, ranks=6,
              env={"LONGEST": 400_000, "COLL_ALGORITHM": "allreduce:two_level/method=slices"}).served()


def test_the_report_says_how_much_time_the_heap_could_affect(tmp_path: Path) -> None:
    def advice(outcome: Outcome) -> list[str]:
        """Of the job's report with made-up times, in which each row takes 5% of the run."""
        report = outcome.passed().report
        rows = [row | {"run_seconds": 5, "run_waiting_seconds": 0} for row in report["calls"]]
        (tmp_path / "report.json").write_text(json.dumps(report | {"run_seconds": 100, "calls": rows}))
        printed = succeeded(run([BUILD / "bin/collinfo", "report", tmp_path / "report.json"])).stdout
        return [line for line in printed.splitlines() if "libcoll_heap.so" in line]

    (line,) = advice(cases("mpich", "a_long_sum_keeps_its_bits", ranks=3))
    assert "% of the run went to calls that preloading libcoll_heap.so could speed up" in line
    assert not advice(with_heap("mpich", "a_long_sum_keeps_its_bits", ranks=3))
    assert not advice(cases("mpich", "starting_a_call_never_waits_for_another_rank", ranks=3))
