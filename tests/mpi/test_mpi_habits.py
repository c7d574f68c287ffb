"""Habits that the standard forbids or does not provide for, and that programs have long run with."""

import pytest
from mpi_jobs import Settings, cases, cases_with_every_trial, each_abi

# Ranks pass the data on, so that it can arrive after a barrier's signals.
RINGS: Settings = {"COLL_ALGORITHM": "bcast:ring,allgatherv:ring"}


@pytest.mark.parametrize(("abi", "ranks", "nodes", "env"), [
    ("mpich", 2, 1, {}), ("openmpi", 5, 1, {}), ("mpich", 2, 2, {}), ("openmpi", 5, 2, {}),
    ("openmpi", 3, 1, {"COLL_POOL": 0}), ("openmpi", 3, 2, {"COLL_TRANSPORT": "host", "BLOCKING_ONLY": 1}),
    ("openmpi", 4, 2, { "COLL_ALGORITHM": "binomial"}), ("openmpi", 18, 1, {"ROUNDS": 40})])
def test_a_receiver_may_have_more_room_than_it_is_sent(abi: str, ranks: int, nodes: int, env: Settings) -> None:
    job = cases(abi, "receivers_have_more_room_than_they_are_sent", ranks=ranks, nodes=nodes, report=False,
                env={"SEED": 10 * ranks + nodes, **env})
    assert not job.served().messages()


@pytest.mark.parametrize(("abi", "ranks", "nodes"), [("mpich", 2, 1), ("mpich", 2, 2), ("openmpi", 4, 2)])
def test_a_root_may_run_thousands_of_short_bcasts_ahead(abi: str, ranks: int, nodes: int) -> None:
    assert not cases(abi, "root_runs_thousands_of_bcasts_ahead", report=False, ranks=ranks, nodes=nodes).served().messages()


@each_abi
@pytest.mark.parametrize("env", [{}, {"COLL_TRANSPORT": "host", "COUNT": 1000}], ids=["ucx", "host"])
def test_a_root_may_stay_ahead_for_ever(abi: str, env: Settings) -> None:
    assert not cases(abi, "root_stays_one_bcast_ahead", report=False, nodes=2, env=env).served().messages()


@pytest.mark.long
@pytest.mark.parametrize(("report", "cause"), [
    (False, "rank 1, which is more calls behind on MPI_COMM_WORLD than libcoll buffers"),
    (True, "a rank that is more calls behind on MPI_COMM_WORLD than the profile allows")], ids=["defaults", "report"])
def test_a_root_that_is_too_far_ahead_says_so_and_goes_on(report: bool, cause: str) -> None:
    (message,) = cases("openmpi", "root_runs_further_ahead_than_is_buffered", report=report, env={"COLL_WAIT": "sleep"}).served().messages()
    assert f"rank 0 has waited 10 s for {cause}" in message


@pytest.mark.parametrize(("abi", "ranks", "nodes"), [("mpich", 3, 1), ("openmpi", 4, 2), ("openmpi", 3, 3)])
def test_a_rank_without_edges_may_skip_neighbor_calls(abi: str, ranks: int, nodes: int) -> None:
    cases(abi, "ranks_without_edges_skip_neighbor_calls", ranks=ranks, nodes=nodes, report=False).served()


@pytest.mark.parametrize(("abi", "ranks", "nodes", "env"), [
    ("mpich", 3, 1, {}), ("openmpi", 4, 2, {}), ("openmpi", 3, 1, RINGS), ("openmpi", 4, 2, RINGS),
    ("openmpi", 3, 1, {"COLL_DISABLE": "barrier"})])
def test_a_barrier_brings_in_a_short_request_whatever_serves_either(abi: str, ranks: int, nodes: int, env: Settings) -> None:
    outcome = cases_with_every_trial(abi, "barrier_brings_in_a_short_ibcast", "barrier_brings_in_a_short_iallgatherv",
                                     ranks=ranks, nodes=nodes, env=env).passed()
    assert {row["collective"] for row in outcome.rows(host=True)} == ({"barrier"} if "COLL_DISABLE" in env else set())
    assert sum(row["calls"] for row in outcome.rows(host=False) if row["form"] == "nonblocking") == 4000


@each_abi
def test_one_buffer_may_be_both_sides_of_calls_that_are_measured(abi: str) -> None:
    cases_with_every_trial(abi, "one_buffer_for_both_sides_in_a_loop").served()


@each_abi
def test_a_probe_after_a_barrier_finds_what_was_sent_before_it(abi: str) -> None:
    cases(abi, "a_probe_after_a_barrier_finds_what_was_sent_before_it", report=False, env={"COLL_MEASURE": 0}).served()


@pytest.mark.parametrize(("abi", "ranks", "nodes"), [("mpich", 2, 1), ("openmpi", 5, 1), ("openmpi", 4, 2)])
def test_an_own_operation_may_take_its_vector_for_records(abi: str, ranks: int, nodes: int) -> None:
    cases(abi, "own_operation_on_records_of_bytes_or_ints", ranks=ranks, nodes=nodes, report=False).served()


def test_the_host_gets_a_long_vector_that_must_not_be_cut() -> None:
    outcome = cases("mpich", "own_operation_on_a_long_vector_of_bytes").passed()
    assert (outcome.count(host=True), outcome.count(host=False)) == (3, 0)
