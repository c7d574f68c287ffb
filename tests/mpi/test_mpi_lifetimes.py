"""Jobs that must end, in bounded memory."""

import json
from pathlib import Path

import pytest
from harness.jobs import BUILD
from mpi_jobs import cases, each_abi, library, unsanitized_cases, with_and_without_report

each_layout = pytest.mark.parametrize("nodes", [1, 2])


@each_abi
@each_layout
def test_nobody_starves_and_freed_handles_still_serve(abi: str, nodes: int) -> None:
    cases(abi, "host_message_moves_during_a_barrier", "collective_moves_during_a_receive",
          "type_and_communicator_freed_while_pending", ranks=3, nodes=nodes).served()


@each_abi
@each_layout
def test_handles_and_constructors_with_default_settings(abi: str, nodes: int) -> None:
    # MPI_COMM_TYPE_SHARED gives the whole world only on one node.
    constructors = ["nonblocking_first_call_after_each_constructor"] * (nodes == 1)
    cases(abi, "host_message_moves_during_a_barrier", "collective_moves_during_a_receive", *constructors,
          "type_and_communicator_freed_while_pending", "threads_on_different_communicators",
          "collectives_in_finalize_callbacks", nodes=nodes, report=False, env={"THREADS": 1}).served()


@each_abi
def test_nonblocking_first_call_is_served_after_each_constructor(abi: str) -> None:
    assert cases(abi, "nonblocking_first_call_after_each_constructor").served().count(host=False) == 12


@each_abi
def test_a_nonblocking_first_call_after_idup_is_served(abi: str) -> None:
    outcome = cases(abi, "idup_starts_without_blocking").passed()
    assert (outcome.count(host=True), outcome.count(host=False)) == (0, 3)


@each_abi
def test_report_says_why_calls_went_to_the_host(abi: str) -> None:
    outcome = cases(abi, "operation_freed_while_pending", "allgather_between_groups", ranks=3).passed()
    assert sorted((row["collective"], row["calls"], row["why"]) for row in outcome.rows(host=True)) == [
        ("allgather", 1, "an intercommunicator"),
        ("allreduce", 1, "a nonblocking or persistent call with a user's operation"),
    ]


def test_communicator_with_spawned_processes_is_the_hosts() -> None:
    """Debian's MPICH cannot spawn."""
    outcome = cases("openmpi", "spawning_parent").passed()
    (row,) = outcome.rows(host=True)
    assert "spawned" in row["why"] and outcome.count(host=False) == 1


@each_abi
@each_layout
def test_threads(abi: str, nodes: int) -> None:
    cases(abi, "threads_on_different_communicators", nodes=nodes, env={"THREADS": 1}).served()


@each_abi
@each_layout
@with_and_without_report
@pytest.mark.long(report=[True])
def test_long_runs_stay_bounded_and_in_order(abi: str, nodes: int, report: bool) -> None:
    cases(abi, "root_runs_ahead_of_a_sleeper", "more_calls_than_a_sequence_counts", nodes=nodes, report=report).served()


@each_abi
@pytest.mark.long
def test_many_communicators(abi: str) -> None:
    assert cases(abi, "many_communicators").served().count(host=False) == 101_000


@each_abi
@pytest.mark.parametrize("what", ["communicators", "persistent_requests"])
def test_the_host_serves_what_a_full_pool_has_no_team_for(abi: str, what: str) -> None:
    outcome = cases(abi, f"more_{what}_than_teams", env={"COLL_POOL": "512K", "COLL_WAIT": "yield"}).passed()
    assert outcome.count(host=True) and outcome.count(host=False)


def test_short_calls_take_little_of_the_pool() -> None:
    cases("openmpi", "short_calls_take_little_of_the_pool", ranks=4, report=False, env={"COLL_MEASURE": 0}).served()


def test_the_plans_of_a_process_are_bounded() -> None:
    unsanitized_cases("mpich", "plans_of_all_communicators_share_one_limit").served()


@pytest.mark.parametrize(("abi", "ranks", "nodes"), [("mpich", 2, 1), ("openmpi", 4, 2)])
def test_long_calls_wait_for_a_pool_that_cannot_grow(abi: str, ranks: int, nodes: int) -> None:
    assert not unsanitized_cases(abi, "long_calls_are_pending_on_many_communicators", ranks=ranks, nodes=nodes).served().messages()


@each_abi
def test_finalize_callbacks_are_served(abi: str) -> None:
    outcome = cases(abi, "collectives_in_finalize_callbacks").served()
    assert (outcome.count(host=False), outcome.report["one_rank_calls"]["calls"]) == (1, 2)


@each_abi
def test_freed_communicator_leaves_no_team_behind(abi: str) -> None:
    outcome = cases(abi, "collectives_while_a_communicator_is_freed").passed()
    assert [row["why"] for row in outcome.rows(host=True)] == ["the communicator is being freed"]


@each_abi
def test_all_ranks_do_without_shared_memory_if_one_cannot_map_it(abi: str) -> None:
    outcome = cases(abi, "random_mix", env={"ROUNDS": 30, "UCX_MEM_EVENTS": "no"},
                    last_rank=["env", f"LD_PRELOAD={library()}:{BUILD}/tests/no_pool_{abi}.so"]).served()
    assert "refused the pool" in outcome.result.stdout


@each_abi
@pytest.mark.parametrize("setting", ["COLL_ALGORITHM", "COLL_TABLE"])
def test_all_stop_if_one_rank_has_another_setting(abi: str, setting: str, tmp_path: Path) -> None:
    table = tmp_path / "table.json"
    table.write_text(json.dumps({"format": 1, "rules": [{"collective": "allreduce", "algorithm": "ring"}]}))
    outcome = cases(abi, "sum", last_rank=["env", f"{setting}={table if setting == 'COLL_TABLE' else 'ring'}"])
    (message,) = outcome.messages()
    assert outcome.result.returncode != 0 and setting.removeprefix("COLL_").lower() in message.lower()


@each_abi
@each_layout
@with_and_without_report
def test_teams_from_reservations(abi: str, nodes: int, report: bool) -> None:
    cases(abi, "communicators_are_freed_in_each_ranks_own_order", "a_constructor_runs_inside_another",
          "a_constructor_fails_in_the_host", "a_root_runs_ahead_through_persistent_requests",
          ranks=3 if abi == "openmpi" else 2, nodes=nodes, report=report).served()


@each_abi
@each_layout
def test_a_broken_parent_fails_its_part_on_all_ranks(abi: str, nodes: int) -> None:
    cases(abi, "a_part_of_a_communicator_that_is_broken_on_one_rank_fails_on_all", nodes=nodes, report=False).served()
