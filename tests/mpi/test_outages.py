"""A rank is killed, or a link is cut, while the job sums and checks every result."""

import re

import pytest
from harness.jobs import BUILD, ROOT, Result, Word, run
from harness.native import collrun
from mpi_jobs import SANITIZER, launcher, library, with_settings

OUTAGE = ROOT / "tests/harness/outage"
NATIVE: list[Word] = [BUILD / "tests/faults", "sums_until_it_fails"]


def break_unnoticed(api: str, nodes: int, *outage: Word) -> Result:
    """The launcher does not end the job, so each survivor has to get its own error."""
    if api == "native":
        job = [*collrun([1, 1, nodes, nodes]), "--host-timeout", 300, OUTAGE, "hide", *NATIVE]
    else:
        program = with_settings({"LD_PRELOAD": library()}, BUILD / f"tests/cases_{api}", "sums_until_it_fails")
        job = [*launcher(api, nodes, 4, False), "-n", 4, OUTAGE, "hide", *program]
    return run([OUTAGE, *outage, *job], hosts=nodes, env={**SANITIZER, "COLL_TIMEOUT": 2})


def failed_ranks(job: Result) -> dict[int, str]:
    assert not re.search(r": expected |: failed: |Sanitizer", job.stderr), job.stderr
    return {int(rank): text for rank, text in re.findall(r"^rank (\d): (.*)", job.stdout, flags=re.MULTILINE)}


@pytest.mark.parametrize("api, nodes", [("native", 1), ("native", 2), ("openmpi", 2), ("mpich", 1)])
@pytest.mark.long(api=["openmpi"])
def test_with_a_timeout_all_survivors_of_a_killed_rank_fail_and_it_is_named(api: str, nodes: int) -> None:
    job = break_unnoticed(api, nodes, "kill", f"node{nodes}", 2)
    failed = failed_ranks(job)
    assert sorted(failed) == [0, 1, 3], job.stderr
    victim = rf"rank 2 (of the (job|world) )?\(node{nodes}, pid {job.stdout.split()[1]}\)"
    said = re.findall(r"^libcoll: .*", job.stderr, flags=re.MULTILINE)
    assert said and all(re.search(victim, line) for line in said), job.stderr
    assert api != "native" or all(re.search(victim, text) for text in failed.values())


@pytest.mark.parametrize("api", ["native", "mpich"])
@pytest.mark.long(api=["native"])
def test_with_a_timeout_each_side_of_a_cut_link_fails_and_names_the_other(api: str) -> None:
    job = break_unnoticed(api, 2, "cut", "node2")
    assert sorted(failed_ranks(job)) == [0, 1, 2, 3], job.stderr
    for node, first in (1, 0), (2, 2):
        side = rf"rank {first} \(node{node}, pid \d+\), rank {first + 1} \(node{node}, pid \d+\)"
        assert re.search(rf"libcoll: allreduce \d+ on .* for {side}, which do not answer", job.stderr), job.stderr


@pytest.mark.parametrize("nodes", [1, 2])
def test_collrun_names_a_killed_rank(nodes: int) -> None:
    job = run([OUTAGE, "kill", f"node{nodes}", 2, *collrun([1, 1, nodes, nodes]), *NATIVE], hosts=nodes)
    failed_ranks(job)
    assert job.returncode == 128 + 9
    assert f"collrun: rank 2 (node{nodes}) was killed by SIGKILL" in job.stderr


def test_collrun_names_the_node_behind_a_cut_link() -> None:
    job = run([OUTAGE, "cut", "node2", *collrun([1, 1, 2, 2]), "--host-timeout", 6, *NATIVE], hosts=2)
    failed_ranks(job)
    assert job.returncode == 255 and "collrun: lost node2" in job.stderr
