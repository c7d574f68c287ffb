"""Messages, teams of listed ranks, averages, callbacks, timeouts, aborts and dead ranks, in the C API."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

import pytest
from harness.jobs import BUILD, RSH, Result, Word, run, succeeded
from harness.native import run_native

STATE, PEER, TIMEOUT, MISMATCH = 7, 11, 12, 13
PLACES = {"one_node": [1, 1, 1, 1], "two_nodes": [1, 1, 2, 2], "victim_alone": [1, 1, 2, 3]}
each_place = pytest.mark.parametrize("place", ["one_node", "two_nodes"])


@pytest.mark.parametrize("nodes, settings", [([1], {}), ([1, 1], {"COLL_REPORT": 1}), ([1] * 5, {}),
                                             ([1, 1, 1], {"COLL_POOL": 0}), ([1, 2, 1, 2, 3], {})],
                         ids=["alone", "reported", "one_node", "no_pool", "three_nodes"])
def test_all_services_work(nodes: list[int], settings: dict[str, Word]) -> None:
    succeeded(run_native([BUILD / "tests/runtime_services"], nodes, settings))


def survivors(case: str, nodes: Sequence[int], folder: Path, through: int = 4) -> Result:
    program = shlex.join(map(str, [BUILD / "tests/survivors", case, folder]))
    ranks = [f"{RSH} node{node} {shlex.quote(f'{program} {rank} {len(nodes)}')} &" for rank, node in enumerate(nodes)]
    job = run(["sh", "-c", " ".join([*ranks, "wait"])], hosts=max(nodes))
    assert job.stdout.count("through") == through and "Sanitizer" not in job.stderr, job.stdout + job.stderr
    return job


def outcomes(job: Result) -> dict[int, tuple[int, str]]:
    """The status and message of each rank, without the hosts and process ids."""
    return {int(rank): (int(status), re.sub(r" \(node\d, pid \d+\)", "", text))
            for rank, status, text in re.findall(r"rank (\d+): status (\d+): (.*)", job.stdout)}


@pytest.mark.parametrize("case, place", [*(("death_in_a_collective", place) for place in PLACES),
                                         ("death_in_a_receive", "one_node"), ("death_in_a_receive", "victim_alone"),
                                         ("death_under_a_callback", "two_nodes"), ("death_with_a_child_left", "two_nodes")])
def test_a_dead_rank_is_named_without_any_setting(case: str, place: str, tmp_path: Path) -> None:
    job = survivors(case, PLACES[place], tmp_path, through=3)
    print(job.stdout)
    assert outcomes(job) == dict.fromkeys([0, 1, 3], (PEER, "rank 2 of the world has died, or left the job"))


def test_the_news_of_a_death_is_passed_on_in_a_job_of_over_16_ranks(tmp_path: Path) -> None:
    job = survivors("death_among_ranks_that_stay", [1] * 3 + [2] * 9 + [3] * 8, tmp_path, through=19)
    assert outcomes(job) == dict.fromkeys({*range(20)} - {2}, (PEER, "rank 2 of the world has died, or left the job"))


@each_place
def test_a_teams_timeout_names_the_absent_rank_and_spares_other_teams(place: str, tmp_path: Path) -> None:
    cause = "allreduce 1 on the copy has waited 0.3 s for rank 2, which has not entered it"
    assert outcomes(survivors("timeout_in_a_collective", PLACES[place], tmp_path)) == dict.fromkeys(range(4), (TIMEOUT, cause))


@each_place
def test_a_teams_timeout_ends_a_receive(place: str, tmp_path: Path) -> None:
    assert outcomes(survivors("timeout_in_a_receive", PLACES[place], tmp_path)) == {
        0: (TIMEOUT, "on the copy, rank 0 has waited 0.3 s to receive from rank 2 with tag 7")}


def test_a_timeout_ends_the_making_of_a_team(tmp_path: Path) -> None:
    status, text = outcomes(survivors("timeout_in_making_a_team", PLACES["one_node"], tmp_path))[0]
    assert status == TIMEOUT and text.startswith("a team cannot be made: rank 2 of the world")


@each_place
def test_an_abort_ends_the_calls_of_all_members(place: str, tmp_path: Path) -> None:
    assert outcomes(survivors("abort_ends_all_kinds_of_call", PLACES[place], tmp_path)) == {
        rank: (STATE if rank == 2 else PEER, "rank 2 has aborted the copy") for rank in range(4)}


@each_place
def test_a_receive_from_a_rank_that_has_freed_the_team_fails(place: str, tmp_path: Path) -> None:
    status, text = outcomes(survivors("receive_from_a_rank_that_has_left", PLACES[place], tmp_path))[0]
    assert status == MISMATCH and "waits to receive from rank 2 with tag 7, but the other end" in text


@each_place
def test_a_process_joins_one_job_after_another(place: str, tmp_path: Path) -> None:
    assert [status for status, _ in outcomes(survivors("several_jobs_in_a_row", PLACES[place], tmp_path)).values()] == [0] * 4
