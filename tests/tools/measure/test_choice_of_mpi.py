"""All ranks of a measuring tool take the same MPI: that of their launcher."""

import json
import shutil
from pathlib import Path

import pytest
from harness.jobs import RSH, Result, Word, run, succeeded
from harness.native import collrun
from measuring import COLLBENCH, COLLTUNE, HOST_SANITIZER, LAUNCHERS

HYDRA: list[Word] = [*LAUNCHERS["mpich"], "-launcher", "rsh", "-launcher-exec", RSH, "-hosts", "node1,node2"]
OPEN_MPI: list[Word] = [*LAUNCHERS["openmpi"], "--mca", "plm_rsh_agent", RSH, "--host", "node1,node2"]
BARRIER: list[Word] = ["barrier", "-i", 1, "--json", "-"]


def on_two_hosts(*command: Word) -> Result:
    return run(command, hosts=2, env=HOST_SANITIZER)


@pytest.mark.parametrize(("launcher", "host"), [
    (HYDRA, "MPICH"),
    ([*HYDRA, "-pmi-port"], "MPICH"),
    ([*HYDRA, "-iface", "eth0"], "MPICH"),
    (OPEN_MPI, "Open MPI"),
    (collrun([1, 2]), None),
    ([*LAUNCHERS["mpich"], "-n", 1, *collrun([1, 2])], None),
    ([*LAUNCHERS["openmpi"], "-n", 1, *collrun([1, 2])], None),
], ids=["hydra", "hydra_port", "hydra_iface", "mpirun", "collrun", "collrun_in_hydra", "collrun_in_mpirun"])
def test_collbench_takes_the_launchers_mpi(launcher: list[Word], host: str | None) -> None:
    found = json.loads(succeeded(on_two_hosts(*launcher, COLLBENCH, *BARRIER)).stdout)
    assert (found["ranks"], found["nodes"]) == (2, 2)
    assert host in found["host"] if host else found["host"] is None


def test_colltune_takes_the_launchers_mpi(tmp_path: Path) -> None:
    succeeded(on_two_hosts(*HYDRA, COLLTUNE, "-o", tmp_path / "site.json", "--seconds", 1, "--collectives", "barrier"))
    assert "MPICH" in json.loads((tmp_path / "site.json").read_text())["measured"][0]["mpi"]


@pytest.mark.parametrize("launcher", [HYDRA, OPEN_MPI], ids=["hydra", "mpirun"])
def test_a_rank_that_lacks_the_mpis_variant_ends_the_job(launcher: list[Word], tmp_path: Path) -> None:
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(COLLBENCH, tmp_path / "bin")
    result = on_two_hosts(*launcher, "-n", 1, COLLBENCH, *BARRIER, ":", "-n", 1, alone, *BARRIER)
    assert result.returncode != 0 and "Build libcoll with that MPI" in result.stderr
