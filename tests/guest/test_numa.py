"""Jobs on a guest with four NUMA domains of four cores. The third has no memory."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import fabric, jobs
from harness.case_lists import DATATYPES, KNOWN_TRAPS, NEIGHBORS, REQUESTS
from harness.guest import Domain
from harness.jobs import RELEASE, Word, run, succeeded

pytestmark = [pytest.mark.xdist_group("numa"), pytest.mark.long]
COLLRUN, TESTS = RELEASE / "bin/collrun", RELEASE / "tests"
WITH_MEMORY = {0, 1, 3}


@pytest.fixture(scope="module", autouse=True)
def guest() -> Iterator[None]:
    domains = [Domain(cores=4, mib=1024 * (index in WITH_MEMORY)) for index in range(4)]
    # Its 16 cores are threads that share this machine's few, so a job can take minutes.
    seconds = 3 * jobs.PATIENCE_SECONDS
    with fabric.boot(domains) as machine, jobs.diverted(fabric.CountedRuns(machine, {"COLL_WAIT": "sleep"}, seconds)):
        yield


def placement(*launch: Word) -> list[tuple[int, set[int]]]:
    """For each rank, the domain that it is bound to, and those that hold its buffers."""
    rows = [line.split() for line in succeeded(run([*launch, TESTS / "placement"], hosts=1)).stdout.splitlines()]
    return sorted(((int(row[0]), {int(word.split(":")[0]) for word in row[1:]}) for row in rows), key=lambda row: row[0])


@pytest.mark.parametrize("ranks", [4, 16])
def test_each_ranks_buffers_lie_on_its_domain_if_that_has_memory(ranks: int) -> None:
    found = placement(COLLRUN, "-n", ranks)
    assert [bound for bound, _ in found] == [4 * rank // ranks for rank in range(ranks)]
    assert all(holders == {bound} if bound in WITH_MEMORY else holders <= WITH_MEMORY for bound, holders in found)


def in_cpuset(cores: str, domains: str) -> list[Word]:
    return ["sh", "-ec", f"""cd $(mktemp -d -p /run); mount -t cgroup2 cgroup $PWD; cd $PWD
        echo +cpuset > cgroup.subtree_control; mkdir -p job
        echo {cores} > job/cpuset.cpus; echo {domains} > job/cpuset.mems; echo $$ > job/cgroup.procs; cd /; exec "$@" """, "sh"]


def test_a_cpuset_that_hides_domains() -> None:
    assert placement(*in_cpuset("4-7,12-15", "1,3"), COLLRUN, "-n", 4) == [(1, {1})] * 2 + [(3, {3})] * 2


def test_a_cpuset_that_hides_a_ranks_own_memory() -> None:
    assert placement(*in_cpuset("0-7", "1"), COLLRUN, "-n", 2) == [(0, {1}), (1, {1})]


def test_ranks_that_are_not_bound() -> None:
    found = placement(COLLRUN, "-n", 4, "--bind-to", "none")
    assert len(found) == 4 and all(bound == -1 and holders for bound, holders in found)


@pytest.mark.parametrize("binding", ["core", "none"])
def test_every_algorithm_on_16_ranks(binding: str) -> None:
    job = run([COLLRUN, "-n", 16, "--bind-to", binding, TESTS / "random_calls", 16, 1, 50_000], hosts=1)
    assert succeeded(job).stdout == "all right\n"


@pytest.mark.parametrize("program", ["neighbors", "scenarios finishes_unattended", "scenarios persistent_in_any_order",
                                     "scenarios threads_on_their_own_teams", "scenarios user_operations_get_aligned_elements"])
def test_the_c_api_on_16_ranks(program: str) -> None:
    name, *arguments = program.split()
    succeeded(run([COLLRUN, "-n", 16, TESTS / name, *arguments], hosts=1))


@pytest.mark.parametrize("abi", ["openmpi", "mpich"])
@pytest.mark.parametrize("cases", [("random_mix", "long_bcast_with_short_last_block", *KNOWN_TRAPS), REQUESTS, DATATYPES, NEIGHBORS],
                         ids=["results", "requests", "datatypes", "neighbors"])
def test_the_mpi_layer_on_16_ranks(abi: str, cases: tuple[str, ...], tmp_path: Path) -> None:
    job = run([COLLRUN, "-n", 16, "--preload", TESTS / f"cases_{abi}", *cases], hosts=1,
              env={"ROUNDS": 15, "COLL_REPORT": tmp_path / "report.json", "OMPI_MCA_mpi_yield_when_idle": 1,
                   "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_osc": "^ucx"})
    assert succeeded(job).stdout == "passed on 16 ranks\n"
    assert {row["algorithm"] == "host" for row in json.loads((tmp_path / "report.json").read_text())["calls"]} == {False}


def test_single_copies_work_where_yama_lets_only_parents_trace() -> None:
    scope = "/proc/sys/kernel/yama/ptrace_scope"
    # Yama does not restrict a process that has CAP_SYS_PTRACE.
    script = f'echo 1 > {scope} && trap "echo 0 > {scope}" EXIT && setpriv --bounding-set=-sys_ptrace "$@"'
    job = run(["sh", "-c", script, "sh", COLLRUN, "-n", 2, RELEASE / "bin/collinfo", "doctor", "--mpi", "none"], hosts=1)
    assert re.search(r"Single copies:? +yes", succeeded(job).stdout), job.stdout
