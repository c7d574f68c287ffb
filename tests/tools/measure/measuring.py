"""Starts collbench and colltune under an MPI's own launcher."""

from collections.abc import Sequence

from harness.jobs import BUILD, Result, Word, run

COLLBENCH = BUILD / "bin/collbench"
COLLTUNE = BUILD / "bin/colltune"
LOPSIDED_HOST = f"LD_PRELOAD={BUILD}/tests/lopsided_host.so"
# The hosts leak, and a preloaded library comes before the sanitizer's.
HOST_SANITIZER = {"ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0"}
LAUNCHERS = {
    "openmpi": ["env", "TMPDIR=/dev/shm", "mpirun.openmpi", "--oversubscribe", "--bind-to", "none",
                "--mca", "mpi_yield_when_idle", "1"],
    "mpich": ["mpiexec.mpich"],
}


def run_under(abi: str, command: Sequence[Word]) -> Result:
    """On two ranks."""
    return run([*LAUNCHERS[abi], "-n", 2, *command], hosts=1, env=HOST_SANITIZER)
