import shlex
import subprocess
from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import *


def has_open_mpi_abi(wrapper):
    """Spectrum MPI, Fujitsu MPI, HPC-X and NVHPC's MPI derive from Open MPI, so a package's name
    does not tell. Only that family's wrappers know this option and print a folder with mpi.h."""
    shown = subprocess.run([wrapper, "--showme:incdirs"], capture_output=True, text=True, check=False)
    return shown.returncode == 0 and any(Path(word, "mpi.h").exists() for word in shown.stdout.split())


class Libcoll(CMakePackage):
    """Faster collectives behind any MPI, with a C API, a launcher, a benchmark and a tuner."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Build the library to preload into MPI programs")
    variant("pmix", default=True, description="Start under PMIx launchers, and serve PMIx in collrun")
    variant("verbs", default=True, description="Have UCX use InfiniBand and RoCE, and not only TCP")
    variant("likwid", default=False, description="Give collbench marker regions; likwid is GPL")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("awk", type="build")
    depends_on("ucx@1.13:")
    # Spack builds UCX without any RDMA transport unless each is asked for.
    depends_on("ucx+verbs+rc+ud+dc+mlx5_dv", when="+verbs")
    depends_on("hwloc@2.1:")
    depends_on("numactl")
    depends_on("jansson@2.13:")
    depends_on("elfutils")
    depends_on("mpi", when="+mpi")
    depends_on("pmix@4.2:", when="+pmix")
    depends_on("likwid", when="+likwid")

    def mpi_wrapper(self):
        """A program that prints the MPI's flags, which is all that the build asks of mpicc."""
        mpi = self.spec["mpi"]
        if not mpi.satisfies("cray-mpich") or mpi.satisfies("+wrappers"):
            return mpi.mpicc
        # Cray's MPICH without wrappers gives the plain compiler as its mpicc.
        script = Path(self.stage.path, "mpicc-show")
        flags = f"{mpi.headers.include_flags} {mpi.libs.ld_flags}"
        script.write_text(f"#!/bin/sh\necho {shlex.quote(flags)}\n")
        script.chmod(0o755)
        return str(script)

    def cmake_args(self):
        arguments = [
            self.define_from_variant("COLL_PMIX", "pmix"),
            self.define_from_variant("COLL_LIKWID", "likwid"),
        ]
        wrappers = {"OPENMPI": "OFF", "MPICH": "OFF"}
        if self.spec.satisfies("+mpi"):
            wrapper = self.mpi_wrapper()
            wrappers["OPENMPI" if has_open_mpi_abi(wrapper) else "MPICH"] = wrapper
        return arguments + [self.define(f"COLL_{abi}_CC", cc) for abi, cc in wrappers.items()]
