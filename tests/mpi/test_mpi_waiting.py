"""How ranks wait, and that neither libcoll nor the host starves the other. Nothing here is timed."""

import os
from pathlib import Path

import pytest
from harness.jobs import BUILD, RELEASE, Word
from mpi_jobs import Outcome, Settings, cases, each_abi, each_debian_abi, fortran_program, launch, library, with_and_without_report

CORES = sorted(os.sched_getaffinity(0))
# Debian turns off the only component of Open MPI's that has windows over TCP.
WINDOWS = {"OMPI_MCA_osc": "^ucx"}
HOSTS_TRAFFIC = "one_sided_calls_and_sends_reach_a_rank_that_waits"


def observed(abi: str, layout: str, *names: str, env: Settings | None = None, host_yields: bool = False) -> Outcome:
    """Two ranks: with a core each on one "node", on two "nodes", or "crowded" on one core."""
    if layout == "node" and len(CORES) < 2:
        pytest.skip("two ranks would be crowded")
    pin: list[Word] = ["taskset", "-c", CORES[0]] if layout == "crowded" else []
    return launch(abi, [*pin, BUILD / f"tests/cases_{abi}", *names], nodes=1 + (layout == "nodes"), report=False,
                  env={**WINDOWS, **(env or {})}, modules=["observer"], host_yields=host_yields)


@each_abi
@pytest.mark.parametrize(("layout", "habit"), [("node", "spins"), ("nodes", "spins"), ("crowded", "yields")])
def test_by_default_only_a_crowded_rank_yields_and_the_host_keeps_moving(abi: str, layout: str, habit: str) -> None:
    observed(abi, layout, f"every_wait_{habit}", HOSTS_TRAFFIC, "calls_that_never_wait_poll_the_host",
             "the_last_rank_to_come_polls_the_host", *["a_rank_sleeps_in_finalize"] * (layout == "nodes")).served()


@each_abi
def test_waits_over_the_host_transport_poll_the_host(abi: str) -> None:
    observed(abi, "nodes", "every_wait_spins", HOSTS_TRAFFIC, env={"COLL_TRANSPORT": "host", "BLOCKING_ONLY": 1}).served()


@each_abi
@pytest.mark.parametrize(("mode", "layout"), [("spin", "crowded"), ("yield", "nodes"), ("sleep", "node"),
                                              ("sleep", "nodes")])
def test_coll_wait_chooses(abi: str, mode: str, layout: str) -> None:
    observed(abi, layout, f"every_wait_{mode}s", env={"COLL_WAIT": mode, "TESTS_YIELD": 1}).served()


def test_open_mpis_own_setting_is_followed_unless_coll_wait_is_set() -> None:
    observed("openmpi", "node", "every_wait_yields", env={"TESTS_YIELD": 1}, host_yields=True).served()
    observed("openmpi", "node", "every_wait_spins", env={"COLL_WAIT": "spin"}, host_yields=True).served()


def test_a_bad_way_to_wait_stops_the_job_and_names_the_valid_ones() -> None:
    outcome = cases("mpich", "sum", env={"COLL_WAIT": "yeild"})
    (message,) = outcome.messages()
    assert outcome.result.returncode != 0 and "passed" not in outcome.result.stdout
    assert all(word in message for word in ("COLL_WAIT", "yeild", "spin", "yield", "sleep"))


@each_abi
def test_threads_take_turns_and_complete_long_lists(abi: str) -> None:
    observed(abi, "node", "threads_that_wait_at_once_take_turns", "threads_complete_long_mixed_lists",
             env={"THREADS": 1}).served()


def had_no_helper(outcome: Outcome) -> bool:
    return any("cannot start the helper thread" in message for message in outcome.messages())


@each_abi
@pytest.mark.parametrize("nodes", [1, 2])
def test_a_pending_collective_moves_in_the_hosts_calls_without_the_helper(abi: str, nodes: int) -> None:
    generalized = ["testall_polls_generalized_requests_beside_a_collective"] * (abi != "openmpi")
    assert had_no_helper(cases(abi, "collective_moves_in_every_point_to_point_call", *generalized,
                               "hosts_errors_do_not_change_while_a_collective_is_pending", nodes=nodes,
                               report=False, modules=["no_helper"]).served())


@each_abi
def test_a_pending_collective_moves_in_fences_and_constructors(abi: str) -> None:
    cases(abi, "collective_moves_in_the_hosts_collective_calls", nodes=2, report=False, env=WINDOWS,
          modules=["no_helper"] * (abi == "openmpi")).served()


@each_debian_abi
def test_a_pending_collective_moves_in_fortrans_calls_without_the_helper(abi: str, tmp_path: Path) -> None:
    assert had_no_helper(launch(abi, [fortran_program(abi, "pending.F90", tmp_path)], report=False,
                                env={"LD_PRELOAD": library(RELEASE)}, modules=["no_helper"]).served())


@each_abi
def test_very_many_requests(abi: str) -> None:
    cases(abi, "failed_testall_does_not_read_the_whole_list", "completed_requests_give_their_handles_back",
          report=False, host_yields=False).served()


@each_abi
@with_and_without_report
def test_the_callers_floating_point_mode_holds_and_no_trap_fires(abi: str, report: bool) -> None:
    cases(abi, "enable_traps", "sums_round_as_their_caller_does", "random_mix", "traps_are_kept_and_no_flag_is_raised",
          nodes=1 + report, report=report, env={"ROUNDS": 40}).served()


def test_a_late_rank_holds_up_only_its_own_blocks() -> None:
    cases("openmpi", "early_ranks_trade_their_blocks_before_a_late_one_comes", ranks=4, report=False).served()


def test_a_wait_in_the_question_about_types_is_no_mismatch(tmp_path: Path) -> None:
    """With so many ranks, some wait for a leader that has entered the call."""
    table = tmp_path / "direct.json"
    table.write_text('{"format": 1, "rules": [{"collective": "scatter", "algorithm": "two_level", "method": "direct"}]}')
    cases("openmpi", "long_scatter_waits_beside_a_busy_thread", ranks=17, report=False,
          env={"THREADS": 1, "COLL_TABLE": table}).served()
