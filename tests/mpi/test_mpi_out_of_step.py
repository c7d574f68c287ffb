"""With no setting to look for it, ranks whose calls differ get an error that names the calls."""

import re
from typing import Any

import pytest
from mpi_jobs import Outcome, cases, each_abi

LAYOUTS: dict[str, dict[str, Any]] = {
    "one_node": {"ranks": 3},
    "two_nodes": {"ranks": 4, "nodes": 2},
    "no_pool": {"ranks": 2, "env": {"COLL_POOL": 0}},
    "host_transport": {"ranks": 2, "nodes": 2, "env": {"COLL_TRANSPORT": "host"}},
}


def run(abi: str, layout: str, *names: str, **settings: int) -> Outcome:
    how = LAYOUTS[layout]
    job = cases(abi, *names, report=False, **how | {"env": {**how.get("env", {}), **settings}}).passed()
    assert "UCX" not in job.result.stdout
    return job


def said(job: Outcome, pattern: str) -> bool:
    return any(re.fullmatch(f"libcoll: {pattern}", line) for line in job.messages())


@pytest.mark.parametrize("abi, layout, seed", [("openmpi", "one_node", 1), ("mpich", "one_node", 2),
                                               ("openmpi", "two_nodes", 3), ("mpich", "no_pool", 4)])
def test_random_differences_give_errors_and_no_stale_bytes(abi: str, layout: str, seed: int) -> None:
    assert said(run(abi, layout, "random_calls_differ", SEED=seed), r"call 71 on odd differs: rank \d .*; rank \d .*")


@pytest.mark.parametrize("abi, layout", [("mpich", "one_node"), ("openmpi", "two_nodes")])
def test_a_shorter_count_than_the_roots_is_named(abi: str, layout: str) -> None:
    assert said(run(abi, layout, "bcast_count_is_shorter"),
                r"call 71 on solver differs: rank \d bcast 800 bytes from root 0; rank \d bcast 80 bytes from root 0")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_skipped_gatherv_is_named(layout: str) -> None:
    assert said(run("openmpi", layout, "root_skips_an_empty_gatherv"),
                r"call 1 on solver differs: rank 0 barrier; rank \d gatherv to root 0")


@pytest.mark.parametrize("layout, ranks", [("one_node", 3), ("two_nodes", 4)])
def test_counts_that_differ_within_a_pair_are_named(layout: str, ranks: int) -> None:
    assert said(run("openmpi", layout, "gatherv_counts_differ"),
                f"call 71 on solver differs: in gatherv to root 0, ranks 0 and {ranks - 1} give a block between them"
                " different lengths. COLL_CHECK=1 shows both")


def test_counts_are_compared_where_their_stamps_outgrow_a_note() -> None:
    job = cases("openmpi", "gatherv_counts_differ", ranks=17).passed()
    assert said(job, "call 71 on solver differs: in gatherv to root 0, ranks 0 and 16 .*")


def test_nothing_is_written_to_a_buffer_after_its_call_has_failed() -> None:
    assert said(run("openmpi", "one_node", "sender_comes_after_the_failure"), "call 71 on solver differs: .*")


@each_abi
@pytest.mark.parametrize("layout", ["one_node", "two_nodes"])
def test_finalize_gives_up_a_request_that_cannot_finish(abi: str, layout: str) -> None:
    assert said(run(abi, layout, "root_never_joins_an_ibcast"),
                "a request that was never completed is given up: call 2 on MPI_COMM_WORLD differs:"
                r" rank 0 has freed it or finalized; rank \d bcast 4 bytes from root 0")


@each_abi
def test_harmless_habits_pass(abi: str) -> None:
    job = cases(abi, "some_ranks_skip_calls_without_data", "buffer_of_a_forgotten_request_is_freed", ranks=3)
    assert not job.served().messages()


@pytest.mark.parametrize("layout", ["two_nodes", "host_transport"])
def test_a_late_rank_is_no_mismatch(layout: str) -> None:
    job = cases("openmpi", "rank_is_seconds_late", **LAYOUTS[layout]).served()
    assert job.result.stdout.startswith("passed") and not job.result.stderr
