"""Debian's own builds of real applications, which use Open MPI, on 4 ranks."""

from pathlib import Path

import pytest
from harness.jobs import RELEASE, ROOT, Word, succeeded
from mpi_jobs import Outcome, launch, library

pytestmark = pytest.mark.parametrize("nodes", [1, 2])


def behind(command: list[Word], nodes: int, folder: Path) -> Outcome:
    outcome = launch("openmpi", command, ranks=4, nodes=nodes, cwd=folder,
                     env={"LD_PRELOAD": library(RELEASE), "OPENBLAS_NUM_THREADS": 1})
    succeeded(outcome.result)
    assert outcome.count(host=False) > 99 * outcome.count(host=True)
    return outcome


@pytest.mark.long(nodes=[2])
def test_hpcc_passes_its_own_checks(nodes: int, tmp_path: Path) -> None:
    (tmp_path / "hpccinf.txt").write_text(Path(__file__).with_name("hpccinf.txt").read_text())
    behind(["hpcc"], nodes, tmp_path)
    output = (tmp_path / "hpccoutf.txt").read_text()
    summary = dict(line.split("=", 1) for line in output.partition("Begin of Summary")[2].splitlines() if "=" in line)
    assert summary["Success"] == "1" and "FAILED" not in output
    assert summary["MPIRandomAccess_Errors"] == "0" and float(summary["MPIFFT_maxErr"]) < 1e-12


def thermodynamics(outcome: Outcome) -> list[float]:
    table = succeeded(outcome.result).stdout.partition("Press")[2].partition("Loop time")[0]
    return [float(word) for word in table.split()]


@pytest.mark.long(nodes=[1])
def test_lammps_gives_the_hosts_thermodynamics(nodes: int, tmp_path: Path) -> None:
    command: list[Word] = ["lmp", "-in", ROOT / "bench/applications/salt.lammps", "-log", "none", "-var", "steps", 40]
    alone = thermodynamics(launch("openmpi", command, ranks=4, nodes=nodes, cwd=tmp_path, env={"LD_PRELOAD": ""}))
    assert len(alone) == 5 * 5
    assert thermodynamics(behind(command, nodes, tmp_path)) == pytest.approx(alone, rel=1e-7)


def test_mpi4py(nodes: int, tmp_path: Path) -> None:
    behind(["/usr/bin/python3", Path(__file__).with_name("mpi4py_program.py")], nodes, tmp_path).served()
