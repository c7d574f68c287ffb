"""Sessions, intercommunicators, copies that are made without blocking, large counts and logicals."""

from pathlib import Path

import pytest
from harness.jobs import BUILD, OPEN_MPI_5
from mpi_jobs import cases, cases_under_open_mpi_5, each_abi, launch, needs_standard_abi

needs_open_mpi_5 = pytest.mark.skipif(not OPEN_MPI_5.exists(), reason="Open MPI 5 is not installed")


@each_abi
def test_the_host_serves_collectives_between_two_groups(abi: str) -> None:
    outcome = cases(abi, "collectives_between_groups", "first_calls_between_groups", "sum", ranks=5 if abi == "openmpi" else 3, nodes=2).passed()
    assert {(row["collective"], row["why"]) for row in outcome.rows(host=True)} == {
        (collective, "an intercommunicator") for collective in ("barrier", "bcast", "reduce", "allreduce")}
    assert outcome.count(host=False) == 1


@each_abi
@pytest.mark.parametrize("nodes", [1, 2])
def test_requests_on_many_copies_that_were_begun_at_once(abi: str, nodes: int) -> None:
    cases(abi, "many_idups_at_once", ranks=3, nodes=nodes, report=False).served()


@each_abi
@pytest.mark.parametrize("true", [1, -1])
def test_a_logical_has_the_hosts_value_for_true(abi: str, true: int) -> None:
    cases(abi, "logicals_are_true_as_the_host_has_it", ranks=3, env={"FORTRAN_TRUE": true},
          modules=["other_true"] * (true == -1), report=False).served()


@each_abi
def test_ranks_may_mix_large_and_plain_counts(abi: str) -> None:
    cases(abi, "large_and_plain_counts_meet", report=False).served()


@pytest.mark.parametrize(("abi", "words", "calls"), [
    ("mpich", [], 4), pytest.param("standard", [], 4, marks=needs_standard_abi),
    pytest.param("standard", ["init"], 7, marks=needs_standard_abi)])
def test_a_program_with_sessions(abi: str, words: list[str], calls: int) -> None:
    assert launch(abi, [BUILD / f"tests/sessions_{abi}", *words], nodes=2).served().count(host=False) == calls


@needs_open_mpi_5
def test_sessions_under_open_mpi_5(tmp_path: Path) -> None:
    assert cases_under_open_mpi_5(tmp_path, "sessions.c").served().count(host=False) == 4


@needs_open_mpi_5
def test_a_graph_that_open_mpi_5_calls_a_grid(tmp_path: Path) -> None:
    cases_under_open_mpi_5(tmp_path, "cases/cases.c", "cases/hosts_communicators.c", names=["a_graph_is_made_from_a_grid"]).served()


def test_bursts_of_idups_stay_in_step() -> None:
    cases("openmpi", "bursts_of_idups", ranks=4, nodes=2, report=False).served()


def test_a_program_can_make_as_many_communicators_as_on_the_bare_host() -> None:
    case = "prints_how_many_communicators_it_can_make"
    bare = cases("mpich", case, env={"LD_PRELOAD": ""}).passed()
    assert not bare.report and cases("mpich", case, report=False).served().result.stdout == bare.result.stdout
