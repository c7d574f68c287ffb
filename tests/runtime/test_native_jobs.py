"""The C API on real processes, on one node and across test hosts."""

import json
from pathlib import Path

import pytest
from harness.jobs import BUILD, succeeded
from harness.native import report_rows, run_native

FAMILIES = {"binomial", "recursive_doubling", "rabenseifner", "ring", "circulant", "linear", "two_level"}
SCENARIOS = BUILD / "tests/scenarios"
EXAMPLE = BUILD / "bin/example_pi"


def placed(placement: str, ranks: int) -> list[int]:
    """Each rank's host, of up to three."""
    return {
        "one_node": [1] * ranks,
        "blocks": [1 + rank * min(ranks, 3) // ranks for rank in range(ranks)],
        "round_robin": [1 + rank % 3 for rank in range(ranks)],
        "uneven": [1, 2, 2, 3, 3, 3, 3, 3, 2][:ranks],
    }[placement]


PLACEMENTS = [("one_node", ranks) for ranks in range(1, 10)] + [
    (placement, ranks)
    for placement, least in [("blocks", 2), ("round_robin", 4), ("uneven", 3)]
    for ranks in range(least, 10)
]


@pytest.mark.parametrize("placement, ranks", PLACEMENTS)
@pytest.mark.long(ranks=[6, 8, 9])
def test_every_algorithm_gives_the_arithmetic_answer(placement: str, ranks: int, tmp_path: Path) -> None:
    report, nodes = tmp_path / "report.json", placed(placement, ranks)
    seed = PLACEMENTS.index((placement, ranks))
    job = run_native([BUILD / "tests/random_calls", seed, 1, 300_000], nodes, {"COLL_REPORT": report})
    assert succeeded(job).stdout == "all right\n"
    assert json.loads(report.read_text())["nodes"] == len(set(nodes))
    rows = report_rows(report)
    if ranks == 1:
        assert not rows and json.loads(report.read_text())["one_rank_calls"]["calls"] >= 17 * len(FAMILIES)
    else:
        assert len({row["collective"] for row in rows}) == 17
        assert {row["algorithm"].split("/")[0] for row in rows} >= FAMILIES


@pytest.mark.parametrize("nodes", [[1, 1], [1, 1, 2, 2]], ids=["one_node", "two_nodes"])
@pytest.mark.long(nodes=[[1, 1, 2, 2]])
def test_vectors_longer_than_the_ring(nodes: list[int]) -> None:
    succeeded(run_native([BUILD / "tests/random_calls", 77, 1, 6_000_000], nodes))


def test_a_node_too_wide_for_one_circle() -> None:
    succeeded(run_native([BUILD / "tests/random_calls", 79, 1, 100_000], [1] * 34))


@pytest.mark.parametrize("pool", ["0", "200K"])
def test_with_no_pool_or_a_small_one(pool: str) -> None:
    succeeded(run_native([BUILD / "tests/random_calls", 78, 1, 300_000], [1, 1, 1], {"COLL_POOL": pool}))


def test_a_short_allreduce_sends_one_message_each_way_between_two_nodes() -> None:
    succeeded(run_native([SCENARIOS, "short_allreduce_traffic"], [1, 1, 2, 2], {"COLL_ALGORITHM": "two_level/method=leader"}))


@pytest.mark.parametrize("nodes", [[1, 1, 1], [1, 1, 2]], ids=["one_node", "two_nodes"])
@pytest.mark.parametrize(
    "scenario",
    [
        "bad_arguments",
        "finishes_unattended",
        "persistent_in_any_order",
        "threads_on_their_own_teams",
        "user_operations_get_aligned_elements",
    ],
)
def test_scenario(scenario: str, nodes: list[int]) -> None:
    succeeded(run_native([SCENARIOS, scenario], nodes))


def test_half_and_bfloat16_are_summed_in_float() -> None:
    succeeded(run_native([SCENARIOS, "short_floats_are_rounded_once"], placed("one_node", 4)))


def test_the_example_runs_and_the_report_names_the_rule(tmp_path: Path) -> None:
    table = tmp_path / "site.json"
    rules = [{"collective": "bcast", "algorithm": "host"}, {"collective": "allreduce", "algorithm": "ring"}]
    table.write_text(json.dumps({"format": 1, "rules": rules}))
    settings = {"COLL_TABLE": table, "COLL_REPORT": tmp_path / "%p-%j.json"}
    job = run_native([EXAMPLE], [1] * 4, {**settings, "SLURM_JOB_ID": "", "JOB_ID": 42})
    assert succeeded(job).stdout == "4 ranks find that pi is 3.1415926536\n"
    allreduce, bcast = report_rows(tmp_path / "example_pi-42.json")
    assert (allreduce["calls"], allreduce["max_bytes"]) == (1, 8)
    assert (allreduce["algorithm"], allreduce["why"]) == ("ring", "site.json rule 2")
    assert "site.json rule 1 was passed over: there is no host MPI" in bcast["why"]


@pytest.mark.parametrize(
    "name, value, message",
    [
        ("COLL_ALGORITHM", "allreduce:rabenseifer", 'for allreduce. Did you mean "rabenseifner"?'),
        ("COLL_TABLE", "/nowhere/site.json", "/nowhere/site.json: No such file"),
        ("COLL_WAIT", "often", "COLL_WAIT=often: expected auto, spin, yield or sleep"),
        ("COLL_TRANSPORT", "host", "this program has no host MPI"),
    ],
)
def test_a_bad_setting_stops_the_job_at_start(name: str, value: str, message: str) -> None:
    job = run_native([EXAMPLE], [1, 1], {name: value})
    assert job.returncode == 1 and message in job.stderr and not job.stdout


def test_ranks_with_different_settings_stop_together() -> None:
    script = f'[ "$PMI_RANK" = 2 ] && export COLL_ALGORITHM=ring; exec {EXAMPLE}'
    job = run_native(["sh", "-c", script], [1, 1, 1])
    assert job.returncode == 1 and "COLL_ALGORITHM differs between rank 0 and rank 2" in job.stderr


def test_when_one_rank_has_no_shared_memory_all_use_messages() -> None:
    script = f'[ "$PMI_RANK" = 1 ] && ulimit -f 10000; exec {EXAMPLE}'
    job = succeeded(run_native(["sh", "-c", script], [1, 1, 1], {"COLL_REPORT": 1, "UCX_TLS": "tcp,self"}))
    assert "3.1415926536" in job.stdout
    assert "rank 1 (node1) has no shared memory" in job.stderr and "two_level" not in job.stderr


def test_teams_and_requests_take_few_messages() -> None:
    succeeded(run_native([BUILD / "tests/economies"], [1, 2]))
