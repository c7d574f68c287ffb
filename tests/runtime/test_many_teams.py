"""Teams and requests do not get in each other's way, however many there are."""

import pytest
from harness.jobs import BUILD, succeeded
from harness.native import run_native

MANY_TEAMS = BUILD / "tests/many_teams"


def test_5000_teams_and_3000_persistent_requests_all_use_the_usual_pool() -> None:
    succeeded(run_native([MANY_TEAMS, "thousands"], [1, 1, 1], {"COLL_MEASURE": 0}))


@pytest.mark.parametrize("nodes", [[1, 1, 1], [1, 2, 3], [1, 2, 2]], ids=["one_node", "three_nodes", "two_nodes"])
def test_a_teams_calls_end_while_earlier_ones_wait(nodes: list[int]) -> None:
    succeeded(run_native([MANY_TEAMS, "passing"], nodes))


@pytest.mark.parametrize("nodes, seed", [([1, 1, 1, 1], 1), ([1, 1, 1, 2, 2], 2), ([1, 1, 1], 3)])
def test_a_sums_bits_depend_on_neither_history_nor_free_memory(nodes: list[int], seed: int) -> None:
    succeeded(run_native([MANY_TEAMS, "bits", seed], nodes))
