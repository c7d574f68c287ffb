"""The order in which floating-point sums are added."""

from typing import Any

import pytest
from mpi_jobs import cases, cases_with_every_trial, each_abi

PLACEMENTS: dict[str, dict[str, Any]] = {
    "one_node": {"ranks": 6}, "two_nodes": {"ranks": 6, "nodes": 2}, "uneven": {"ranks": 7, "nodes": 3},
    "round_robin": {"ranks": 5, "nodes": 2, "round_robin": True},
}
each_placement = pytest.mark.parametrize("placement", PLACEMENTS)


@each_placement
def test_short_sums_follow_the_tree_by_default(placement: str) -> None:
    cases("openmpi", "sums_follow_the_tree_over_ranks", report=False, **PLACEMENTS[placement]).served()


@each_placement
def test_all_sums_do_if_reproducible(placement: str) -> None:
    outcome = cases("openmpi", "sums_follow_the_tree_over_ranks", env={"COLL_REPRODUCIBLE": 1, "LONGEST": 400_000},
                    **PLACEMENTS[placement]).served()
    assert any(row["algorithm"].startswith("two_level") for row in outcome.report["calls"])


def test_intel_mpis_setting_asks_for_the_same_and_goes_before_another_order() -> None:
    env = {"LONGEST": 40_000, "COLL_ALGORITHM": "allreduce:ring"}
    assert "failed" in cases("openmpi", "sums_follow_the_tree_over_ranks", env=env, ranks=4).result.stderr
    cases("openmpi", "sums_follow_the_tree_over_ranks", env={**env, "I_MPI_CBWR": 1}, ranks=4).served()


@each_abi
def test_fortran_90_types_are_served(abi: str) -> None:
    cases(abi, "a_fortran_90_type_follows_the_tree", ranks=3).served()


@each_placement
def test_measuring_changes_no_bit(placement: str) -> None:
    outcome = cases_with_every_trial("openmpi", "a_long_sum_keeps_its_bits", **PLACEMENTS[placement]).served()
    assert "tried by measuring" in {row["why"] for row in outcome.report["calls"]}


def test_no_reduction_escapes_in_silence() -> None:
    outcome = cases("openmpi", "sums_long_vectors",
                    env={"COLL_REPRODUCIBLE": 1, "COLL_DISABLE": "allreduce", "STEPS": 3}).passed()
    assert any("COLL_REPRODUCIBLE does not hold for a call of allreduce" in line for line in outcome.messages())
