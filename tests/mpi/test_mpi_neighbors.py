"""The neighbourhood collectives behind both MPIs."""

from pathlib import Path
from typing import Any

import pytest
from harness.case_lists import NEIGHBORS
from harness.jobs import RELEASE
from mpi_jobs import cases, each_abi, each_debian_abi, fortran_program, launch, library

NAMES = {f"neighbor_{name}" for name in ("allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw")}


@pytest.mark.parametrize("abi, ranks, nodes", [("openmpi", 1, 1), ("openmpi", 2, 1), ("openmpi", 6, 2),
                                               ("mpich", 3, 1), ("mpich", 2, 2)])
def test_all_forms_on_all_topologies_with_default_settings(abi: str, ranks: int, nodes: int) -> None:
    cases(abi, *NEIGHBORS, "neighbor_arguments_are_checked", ranks=ranks, nodes=nodes, report=False).served()


@pytest.mark.parametrize("env, algorithm", [
    ({"COLL_ALGORITHM": "combining"}, "combining"),
    ({"COLL_ALGORITHM": "linear", "COLL_CHECK": 1}, "linear"),
    ({"COLL_ALGORITHM": "ring", "COLL_POOL": "200K"}, "two_level"),
])
def test_each_algorithm_is_right_and_in_the_report(env: dict[str, Any], algorithm: str) -> None:
    outcome = cases("openmpi", *NEIGHBORS, ranks=5, nodes=3, round_robin=True, env=env).served()
    assert {(row["collective"], row["algorithm"]) for row in outcome.rows(host=False)} == {
        (name, algorithm) for name in NAMES}


@pytest.mark.parametrize("nodes", [1, 2])
def test_a_rank_waits_only_for_its_neighbors(nodes: int) -> None:
    cases("openmpi", "a_rank_waits_only_for_its_neighbors", ranks=4, nodes=nodes, report=False).served()


@pytest.mark.parametrize("ranks, nodes, env", [(2, 1, {}), (2, 2, {}), (4, 2, {"COLL_ALGORITHM": "combining"})])
def test_lengths_that_differ_are_an_error(ranks: int, nodes: int, env: dict[str, str]) -> None:
    outcome = cases("openmpi", "neighbor_counts_differ", ranks=ranks, nodes=nodes, env=env, report=False).passed()
    assert any("on line differs: in neighbor_alltoallv, ranks" in line for line in outcome.messages())


@pytest.mark.parametrize("nodes", [1, 2])
@pytest.mark.long(nodes=[2])
def test_ranks_that_are_out_of_step_get_an_error(nodes: int) -> None:
    outcome = cases("openmpi", "neighbors_are_out_of_step", nodes=nodes, report=False).passed()
    assert any("rank 0 neighbor_alltoall; rank 1 neighbor_allgather" in line for line in outcome.messages())


@each_abi
def test_a_nonblocking_first_call_after_idup_is_served(abi: str) -> None:
    outcome = cases(abi, "neighbors_after_idup").passed()
    assert (outcome.count(host=True), outcome.count(host=False)) == (0, 3)


def test_coll_disable_gives_them_to_the_host() -> None:
    outcome = cases("openmpi", "halo_within_one_array", ranks=3, env={"COLL_DISABLE": 1}).passed()
    assert (outcome.count(host=True), outcome.count(host=False)) == (1, 0)


@each_debian_abi
@pytest.mark.parametrize("binding", [1, 2, 3], ids=["mpif.h", "mpi", "mpi_f08"])
def test_fortran(abi: str, binding: int, tmp_path: Path) -> None:
    persistent = abi == "mpich"
    program = fortran_program(abi, "neighbors.F90", tmp_path, f"-DBINDING={binding}", *["-DHAS_PERSISTENT"] * persistent)
    outcome = launch(abi, [program], ranks=3, nodes=1 + binding % 2, env={"LD_PRELOAD": library(RELEASE)}).served()
    assert {row["collective"] for row in outcome.rows(host=False)} == NAMES
    assert outcome.count(host=False) == 6 + persistent
