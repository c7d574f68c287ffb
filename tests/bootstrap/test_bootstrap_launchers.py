"""A program on the bootstrap under other people's launchers, and under none."""

import pytest
from harness.jobs import BUILD, RSH, Word, run, succeeded

TRADE = BUILD / "tests/trade"
HYDRA: list[Word] = ["mpiexec.hydra", "-launcher", "rsh", "-launcher-exec", RSH, "-hosts", "node1:2,node2:1"]
OPEN_MPI: list[Word] = ["mpirun.openmpi", "--mca", "plm_rsh_agent", RSH, "--host", "node1:2,node2:1",
                        "--bind-to", "none"]


@pytest.mark.parametrize("launcher", [HYDRA, [*HYDRA, "-pmi-port"], OPEN_MPI], ids=["pmi", "pmi-port", "pmix"])
def test_ranks_trade_under_another_launcher(launcher: list[Word]) -> None:
    leaks = f"detect_leaks={int(launcher is not OPEN_MPI)}"  # PMIx has its own
    result = succeeded(run([*launcher, "-n", 3, "env", f"LSAN_OPTIONS={leaks}", TRADE], hosts=2))
    assert sorted(result.stdout.splitlines()) == [
        "rank 0 of 3 on node1", "rank 1 of 3 on node1", "rank 2 of 3 on node2"]


@pytest.mark.parametrize("variables", [{}, {"SLURM_NTASKS": "8"}, {"SLURM_STEP_NUM_TASKS": "1"}],
                         ids=["alone", "batch script", "step of one"])
def test_without_a_launcher_a_program_is_a_job_of_one(variables: dict[str, str]) -> None:
    assert succeeded(run([TRADE], env=variables)).stdout.startswith("rank 0 of 1 ")


@pytest.mark.parametrize("variables", [
    {"SLURM_STEP_NUM_TASKS": "4"}, {"OMPI_COMM_WORLD_SIZE": "2"}, {"ALPS_APP_PE": "0"},
    {"PMI_SIZE": "2", "PMI_RANK": "0", "PMI_FD": "77"},
], ids=["srun", "mpirun", "aprun", "closed descriptor"])
def test_a_launcher_without_a_known_protocol_is_an_error(variables: dict[str, str]) -> None:
    result = run([TRADE], env=variables)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"({next(iter(variables))}=" in result.stderr


def test_a_pmix_launcher_that_cannot_be_reached_is_an_error() -> None:
    result = run([TRADE], env={"PMIX_RANK": "0", "PMIX_NAMESPACE": "gone"}, hosts=1)
    assert (result.returncode, result.stdout) == (1, "")
    assert "PMIx" in result.stderr


def test_pmix_is_no_dependency() -> None:
    libraries = succeeded(run(["ldd", TRADE])).stdout
    assert "libc.so" in libraries and "pmix" not in libraries
