from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import *


class Libcoll(CMakePackage):
    """Faster collectives behind any MPI, with a C API, a launcher, a benchmark and a tuner."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("mpi", default=True, description="Build the library to preload into MPI programs")
    variant("pmix", default=True, description="Start under PMIx launchers, and serve PMIx in collrun")
    variant("likwid", default=False, description="Give collbench marker regions; likwid is GPL")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("cmake@3.20:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("awk", type="build")
    depends_on("ucx@1.13:")
    depends_on("hwloc@2.1:")
    depends_on("numactl")
    depends_on("jansson@2.13:")
    depends_on("elfutils")
    depends_on("mpi", when="+mpi")
    depends_on("pmix@4.2:", when="+pmix")
    depends_on("likwid", when="+likwid")

    def cmake_args(self):
        arguments = [
            self.define_from_variant("COLL_PMIX", "pmix"),
            self.define_from_variant("COLL_LIKWID", "likwid"),
        ]
        wrappers = {"OPENMPI": "OFF", "MPICH": "OFF"}
        if self.spec.satisfies("+mpi"):
            mpi = self.spec["mpi"]
            abi = "OPENMPI" if mpi.name in ("openmpi", "hpcx-mpi") else "MPICH"
            wrappers[abi] = mpi.mpicc
        return arguments + [self.define(f"COLL_{abi}_CC", cc) for abi, cc in wrappers.items()]
