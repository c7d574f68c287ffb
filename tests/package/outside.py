"""Builds and runs a user's programs against an installed tree, outside the checkout."""

import json
import shlex
import shutil
from pathlib import Path

from harness.jobs import ROOT, run, succeeded

ANSWER = "2 ranks find that pi is 3.1415926536\n"
CMAKE_PROJECT = """cmake_minimum_required(VERSION 3.20)
project(user C)
find_package(coll 0.1 REQUIRED)
add_executable(pi pi.c)
target_link_libraries(pi coll::coll)
"""
MPI_PROGRAM = r"""#include <mpi.h>
#include <stdio.h>
int main(void)
{
    int rank, sum;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&(int){20 + rank}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d\n", sum);
    return MPI_Finalize();
}
"""
LAUNCHERS = {"openmpi": "mpirun.openmpi --oversubscribe --bind-to none", "mpich": "mpiexec.mpich"}


def check_that_programs_build_and_run(prefix: Path, folder: Path, set_up: str = "", afterwards: str = "") -> str:
    """The checkout and its builds are hidden meanwhile. `set_up` and `afterwards` are shell commands,
    whose mounts are private; returns the output of the latter."""
    folder.mkdir()
    shutil.copy(ROOT / "examples/pi.c", folder)
    (folder / "CMakeLists.txt").write_text(CMAKE_PROJECT)
    (folder / "sum.c").write_text(MPI_PROGRAM)
    tree = shlex.quote(str(prefix))
    script = f"""
        {set_up}
        mount -t tmpfs tmpfs {shlex.quote(str(ROOT))}
        export TMPDIR=/dev/shm
        cmake -G Ninja -DCMAKE_PREFIX_PATH={tree} . >&2
        ninja >&2
        {tree}/bin/collrun -n 2 ./pi > pi.out
    """
    for abi, launcher in LAUNCHERS.items():
        script += f"""
            mpicc.{abi} sum.c -o sum
            {launcher} -n 2 env LD_PRELOAD={tree}/lib/libcoll_{abi}.so COLL_REPORT={abi}.json ./sum > {abi}.out
        """
    job = succeeded(run(["sh", "-ec", script + afterwards], hosts=1, cwd=folder))

    assert (folder / "pi.out").read_text() == ANSWER
    for abi in LAUNCHERS:
        assert (folder / f"{abi}.out").read_text() == "41\n"
        (row,) = json.loads((folder / f"{abi}.json").read_text())["calls"]
        assert row["collective"] == "allreduce" and row["algorithm"] != "host"
    return job.stdout
