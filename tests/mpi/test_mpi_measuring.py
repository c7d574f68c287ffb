"""Choice by measurement, behind an MPI."""

import json
import re
from pathlib import Path

import pytest
from harness.jobs import MADE_UP_NETWORK
from mpi_jobs import Outcome, Settings, cases, cases_with_every_trial, each_abi

TRIED = "tried by measuring"
# On four nodes an allreduce needs at least six messages, and they carry at least six vectors.
LEAST = 6
# Each has the made-up network, what the model is told of it, and what one message of a vector costs.
WRONG_MODELS: dict[str, tuple[Settings, dict[str, float], int]] = {
    "messages_cost_more_than_told": ({"MESSAGE_MS": 1000, "COUNT": 128}, {"latency_us": 0.1, "bandwidth_gb_per_s": 0.1}, 1000),
    "bytes_cost_more_than_told": ({"KIB_MS": 500, "COUNT": 512}, {"latency_us": 100, "bandwidth_gb_per_s": 1}, 2000),
}


def on_made_up_network(model: str, folder: Path, *names: str, **more: object) -> tuple[Outcome, list[float]]:
    """Also gives the cost of the first and the last calls of each loop, in messages of a vector."""
    network, told, unit = WRONG_MODELS[model]
    table = folder / "wrong.json"
    table.write_text(json.dumps({"format": 1, **told, "rules": []}))
    outcome = cases("openmpi", "sums_on_a_made_up_network", *names, ranks=4, nodes=4, modules=[MADE_UP_NETWORK],
                    env={**network, "COLL_TABLE": table, **{name: str(value) for name, value in more.items()}}).served()
    return outcome, [int(cost) / unit for cost in re.findall(r"(?:first|last) (\d+)", outcome.result.stdout)]


@pytest.mark.parametrize("form", range(3), ids=["blocking", "nonblocking", "persistent"])
@pytest.mark.parametrize("model", WRONG_MODELS)
@pytest.mark.long(form=[2])
def test_it_finds_the_cheapest_way_though_the_model_is_wrong(model: str, form: int, tmp_path: Path) -> None:
    # Only a request's whole lap is known, so it must matter there. Without other work, the budget grows slowly.
    loop = {"WORK_MS": 0, "STEPS": 4000} if form else {}
    _, (first, last) = on_made_up_network(model, tmp_path, FORM=form, **loop)
    assert first >= 8 and last == pytest.approx(LEAST, rel=0.05)


def test_the_report_shows_it_and_a_team_of_the_same_shape_takes_it_over(tmp_path: Path) -> None:
    outcome, (_, last, first_of_copy, last_of_copy) = on_made_up_network(
        "messages_cost_more_than_told", tmp_path, "a_few_sums_on_a_new_communicator")
    assert first_of_copy > last_of_copy == last
    assert {TRIED, "the fastest in measuring"} <= {row["why"] for row in outcome.report["calls"]}


@pytest.mark.parametrize("setting", [{"COLL_MEASURE": "0"}, {"COLL_ALGORITHM": "rabenseifner"}], ids=["off", "forced"])
def test_the_first_choice_stays(setting: dict[str, str], tmp_path: Path) -> None:
    outcome, (first, last) = on_made_up_network("messages_cost_more_than_told", tmp_path, **setting)
    assert first == last >= 8 and len(outcome.report["calls"]) == 1


def test_tuning_saves_it_for_the_first_call_of_the_next_run(tmp_path: Path) -> None:
    model, tuned = "messages_cost_more_than_told", tmp_path / "tuned.json"
    on_made_up_network(model, tmp_path, COLL_TUNE=tuned)
    outcome, (first, last) = on_made_up_network(model, tmp_path, COLL_TABLE=tuned)
    assert first == last == LEAST
    assert [row["why"] for row in outcome.report["calls"]] == ["tuned.json rule 1"]


@each_abi
@pytest.mark.parametrize("nodes", [1, 2])
def test_no_rank_waits_that_would_not_have(abi: str, nodes: int) -> None:
    """Either case would hang."""
    names = ["a_sender_runs_ahead_of_a_rank_that_waits_for_it", "starting_a_call_never_waits_for_another_rank"]
    cases_with_every_trial(abi, *names, ranks=3, nodes=nodes, report=False, env={"NODES": nodes}).served()


@pytest.mark.parametrize(("abi", "ranks", "nodes"), [("mpich", 2, 1), ("openmpi", 5, 1), ("openmpi", 2, 2), ("openmpi", 4, 4),
                                                     ("openmpi", 6, 3)])
@pytest.mark.parametrize("count", [1, 50, 900])
@pytest.mark.long(count=[50])
def test_no_trial_makes_the_sender_of_a_short_call_wait(abi: str, ranks: int, nodes: int, count: int) -> None:
    """The case would hang."""
    cases_with_every_trial(abi, "a_sender_runs_ahead_of_a_rank_that_waits_for_it", ranks=ranks, nodes=nodes, report=False,
                           env={"COUNT": count, "NODES": nodes}).served()


def test_no_trial_gives_mpich_the_reduce_that_crashes_it() -> None:
    cases_with_every_trial("mpich", *["in_place_reduce_to_every_root"] * 400).served()


@pytest.mark.parametrize("nodes", [1, 2])
def test_irregular_and_neighbourhood_calls_are_measured(nodes: int) -> None:
    outcome = cases_with_every_trial("openmpi", "irregular_and_neighbour_calls_in_a_loop", ranks=4, nodes=nodes).passed()
    assert {row["collective"] for row in outcome.report["calls"] if row["why"] == TRIED} == {
        "alltoallv", "neighbor_allgather"}
