"""Unchanged MPI programs under collrun: MPICH's through PMI-1, and Open MPI's through PMIx."""

import functools
import json
import re
from collections.abc import Callable
from pathlib import Path

import pytest
from harness.jobs import MPICH_5, OPEN_MPI_5, RELEASE, Word, run, succeeded
from launching import COLLRUN, HERE, OVER_RSH, lines, script

COMPILERS: dict[str, list[Word]] = {
    "mpich4": ["mpicc.mpich"], "openmpi4": ["mpicc.openmpi"],
    **{name: ["cc", f"-I{tree}/include", f"-L{tree}/lib", f"-Wl,-rpath,{tree}/lib", "-Wl,--no-as-needed", "-lmpi"]
       for name, tree in (("mpich5", MPICH_5), ("openmpi5", OPEN_MPI_5)) if tree.exists()},
}
OPEN_MPIS = [name for name in COMPILERS if name.startswith("openmpi")]
Programs = Callable[[str], Path]


@pytest.fixture(scope="module")
def job_of(tmp_path_factory: pytest.TempPathFactory) -> Programs:
    @functools.cache
    def build(mpi: str) -> Path:
        program = tmp_path_factory.mktemp(mpi) / "job"
        succeeded(run([*COMPILERS[mpi], HERE / "mpi_job.c", "-o", program]))
        return program
    return build


@pytest.mark.parametrize("mpi", COMPILERS)
@pytest.mark.parametrize(("mapping", "neighbours"), [("slot", "22122"), ("node", "21222")])
def test_a_program_runs_and_knows_its_nodes(mpi: str, mapping: str, neighbours: str, job_of: Programs) -> None:
    result = run([*OVER_RSH, "-H", "node1:2,node2:1,node3:2", "--map-by", mapping,
                  "-n", 3, job_of(mpi), ":", "-n", 2, job_of(mpi)], hosts=3)
    assert lines(result) == [f"{rank} 10 {neighbours[rank]} {rank // 3}" for rank in range(5)]


@pytest.mark.parametrize("mpi", OPEN_MPIS)
@pytest.mark.parametrize("settings", [
    {"pmix_base_collect_data": 0}, {"pmix_base_async_modex": 1},
    {"pmix_base_collect_data": 0, "pmix_base_async_modex": 1, "async_mpi_init": 1}], ids=["uncollected", "async", "no fence"])
@pytest.mark.long(mpi=["openmpi5"])
def test_open_mpi_fetches_remote_addresses_on_demand(mpi: str, settings: dict[str, int], job_of: Programs) -> None:
    """The proxies form a chain, so node2 also passes on what node1 and node3 ask of each other."""
    result = run([*OVER_RSH, "--fanout", 1, "-H", "node1:1,node2:1,node3:2", job_of(mpi)], hosts=3,
                 env={f"OMPI_MCA_{name}": value for name, value in settings.items()})
    assert lines(result) == ["0 6 1 0", "1 6 1 0", "2 6 2 0", "3 6 2 0"]


def test_each_job_has_its_own_key_for_psm2() -> None:
    name = "OMPI_MCA_orte_precondition_transports"
    first, second = (lines(run([*OVER_RSH, "-H", "node1,node2", "printenv", name], hosts=2)) for _ in range(2))
    assert re.fullmatch("[0-9a-f]{16}-[0-9a-f]{16}", first[0]) and first[0] == first[1] != second[0]


@pytest.mark.parametrize("mpi", COMPILERS)
def test_mpi_abort_gives_the_job_its_code(mpi: str, job_of: Programs) -> None:
    result = run([*OVER_RSH, "-H", "node1,node2", job_of(mpi), "abort"], hosts=2)
    assert result.returncode == 7
    assert "collrun: rank 1 (node2) aborted the job with code 7" in result.stderr


@pytest.mark.parametrize("mpi", OPEN_MPIS)
@pytest.mark.parametrize(("last", "status", "complaint"), [
    ("true", 1, "wait for it to join"), ("JOB leave", 1, "without finalizing"), ("JOB crash", 137, "was killed by SIGKILL")])
def test_a_rank_that_leaves_ends_the_job(mpi: str, last: str, status: int, complaint: str, job_of: Programs) -> None:
    result = run([*OVER_RSH, "-H", "node1,node2", "-n", 1, job_of(mpi), ":", "-n", 1,
                  *last.replace("JOB", str(job_of(mpi))).split()], hosts=2)
    assert result.returncode == status and "rank 1 (node2)" in result.stderr and complaint in result.stderr


@pytest.mark.parametrize("mpi", OPEN_MPIS)
def test_open_mpi_keeps_the_binding_and_leaves_no_file(mpi: str, job_of: Programs, tmp_path: Path) -> None:
    bound = lines(run([COLLRUN, "-n", 2, "sh", "-c", "grep Cpus_allowed: /proc/self/status"], hosts=1))
    assert lines(run([COLLRUN, "-n", 2, job_of(mpi), "cpus"], hosts=1, env={"TMPDIR": tmp_path}))[2:] == bound
    assert [left for left in tmp_path.rglob("*") if not left.is_dir()] == []


@pytest.mark.parametrize("mpi", COMPILERS)
def test_preload_puts_libcoll_behind_any_mpi(mpi: str, job_of: Programs, tmp_path: Path) -> None:
    result = run([RELEASE / "bin/collrun", *OVER_RSH[1:], "-H", "node1,node2", "--preload", job_of(mpi)], hosts=2,
                 env={"COLL_REPORT": tmp_path / "report.json"})
    assert lines(result) == ["0 1 1 0", "1 1 1 0"]
    rows = json.loads((tmp_path / "report.json").read_text())["calls"]
    assert len(rows) == 2 and all(row["algorithm"] != "host" for row in rows)


@pytest.mark.parametrize(("under", "start"), [
    ("with_sshd", "$COLLRUN --launcher-exec 'ssh -F /run/ssh/config' -H node1:2,node2:2"),
    ("with_slurm", "salloc -Q -N 2 -n 4 $COLLRUN")], ids=["ssh", "slurm"])
def test_open_mpi_over_ssh_and_in_slurm(under: str, start: str, job_of: Programs) -> None:
    result = script("; ".join(f"rm -f /run/tally; {start} {job_of(mpi)}" for mpi in OPEN_MPIS), hosts=2, under=under)
    assert lines(result) == sorted([f"{rank} 6 2 0" for rank in range(4)] * len(OPEN_MPIS))

@pytest.mark.parametrize(("asked", "name"), [({"OMPI_MCA_pmix_base_async_modex": 1}, "collect_data"), ({}, "async_modex")])
def test_no_fence_collects_addresses_in_the_background(asked: dict[str, int], name: str) -> None:
    assert lines(run([*OVER_RSH, "-H", "node1,node2", "printenv", f"OMPI_MCA_pmix_base_{name}"], hosts=2, env=asked)) == ["0", "0"]
