"""Every command of docs/site.md, on the Debian package, in a Slurm cluster of test hosts."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness.jobs import HOSTS, RELEASE, ROOT, run, succeeded

# All hosts share these mounts, and the machine's own folders stay as they are.
OWN_SYSTEM = """mount -t tmpfs tmpfs changes
    for folder in usr etc var; do
        mkdir changes/$folder changes/$folder.work
        mount -t overlay overlay -o lowerdir=/$folder,upperdir=$PWD/changes/$folder,workdir=$PWD/changes/$folder.work /$folder
    done
    exec "$@" """
LOGIN = """source /usr/share/modules/init/bash
    export TMPDIR=/dev/shm DEBIAN_FRONTEND=noninteractive
    # The hosts share their cores.
    export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    trap 'cp -r /var/log/libcoll reports' EXIT
"""
SOLVER = """#include <mpi.h>
int main(void)
{
    MPI_Init(0, 0);
    double residual = 0;
    for (int step = 0; step < 400; step++)
        MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return MPI_Finalize();
}
"""


@pytest.mark.long
def test_the_page_takes_a_site_from_the_package_to_the_savings(tmp_path: Path) -> None:
    succeeded(run(["cpack", "--config", RELEASE / "CPackConfig.cmake", "-B", tmp_path]))
    shutil.rmtree(tmp_path / "_CPack_Packages")
    (tmp_path / "changes").mkdir()
    for abi, name in (("openmpi", "solver"), ("mpich", "solver.mpich")):
        succeeded(run([f"mpicc.{abi}", "-O2", "-x", "c", "-", "-o", tmp_path / name], stdin=SOLVER))
    commands = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/site.md").read_text(), re.DOTALL))
    said = succeeded(run(["unshare", "--mount", "sh", "-ec", OWN_SYSTEM, "-", HOSTS, 2, ROOT / "tests/tools/collrun/with_slurm", 2,
                          "salloc", "-Q", "-N", 2, "-n", 2, "bash", "-exc", LOGIN + commands], cwd=tmp_path)).stdout

    assert re.findall(r"^MPI +(Open MPI|MPICH)", said, re.MULTILINE) == ["Open MPI", "MPICH", "Open MPI"]
    assert len(re.findall(r"^Job +2 ranks on 2 nodes", said, re.MULTILINE)) == 3
    assert re.search(r"^COLL_REPORT=.*\n +From /etc/libcoll/libcoll.conf", said, re.MULTILINE)
    reports = [json.loads(file.read_text()) for file in (tmp_path / "reports").iterdir()]
    # The excluded run left none.
    assert sorted(report["program"] for report in reports) == ["solver"] * 3 + ["solver.mpich"] * 2
    assert all(report["nodes"] == 2 and report["calls"] for report in reports)
    assert sum(any(row["algorithm"] == "host" for row in report["calls"]) for report in reports) == 1
    assert re.search(r"saves|loses", said) and "solver.mpich" in (tmp_path / "libcoll.html").read_text()
