"""libcoll starts no GPU runtime through conda-forge's UCX, whose CUDA module calls cuInit when it is loaded."""

from collections.abc import Mapping
from pathlib import Path

import pytest
from harness.jobs import RELEASE, RSH, Word, run, succeeded

UCX = RELEASE / "peers/ucx/lib"
MODULE = UCX / "ucx/libuct_cuda.so.0"
pytestmark = pytest.mark.skipif(not MODULE.exists(), reason="conda-forge's UCX is not installed")
NATIVE: list[Word] = [RELEASE / "bin/collbench", "barrier", "-i", 1, "--mpi", "none"]
WITHOUT_UCX = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_osc": "^ucx"}


@pytest.fixture(scope="module")
def driver(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder of the stand-in. All else that the module calls in the driver fails."""
    folder = tmp_path_factory.mktemp("driver")
    needed = succeeded(run(["nm", "--dynamic", "--undefined-only", "--format=just-symbols", MODULE])).stdout.split()
    (folder / "rest.c").write_text("".join(f"__attribute__((weak)) int {name}(void) {{ return 3; }}\n"
                                           for name in needed if name.startswith(("cu", "nvml"))))
    succeeded(run(["cc", "-shared", "-fPIC", Path(__file__).with_name("gpu_driver.c"), folder / "rest.c",
                   "-Wl,-soname,libcuda.so.1", "-o", folder / "libcuda.so.1"]))
    (folder / "libnvidia-ml.so.1").symlink_to("libcuda.so.1")
    return folder


def errors_of(driver: Path, program: list[Word], env: Mapping[str, Word]) -> str:
    """collrun's proxies get the same UCX and driver as the ranks."""
    return succeeded(run([RELEASE / "bin/collrun", "-H", "node1,node2", "--launcher", "rsh", "--launcher-exec", RSH, *program],
                         hosts=2, env={"LD_LIBRARY_PATH": f"{UCX}:{driver}", "TMPDIR": "/dev/shm", **env})).stderr


@pytest.mark.parametrize("env", [
    {"COLL_TIMEOUT": 60}, pytest.param({"UCX_MODULES": "^ib"}, marks=pytest.mark.long),
    pytest.param({"UCX_MODULES": "cma,cuda"}, marks=pytest.mark.long), {"UCX_TLS": "tcp,self,cuda_copy"}],
    ids=["watchdog", "^ib", "cma,cuda", "cuda_copy"])
def test_a_native_job_starts_no_runtime(driver: Path, env: Mapping[str, Word]) -> None:
    assert errors_of(driver, NATIVE, env) == ""


def test_no_runtime_starts_behind_an_mpi_without_ucx(driver: Path) -> None:
    said = errors_of(driver, ["--preload", RELEASE / "tests/cases_openmpi", "sum"], {**WITHOUT_UCX, "COLL_REPORT": 1})
    assert "cuInit" not in said and "served 1 of 1" in said and "transport: ucx" in said, said


def test_an_mpi_on_ucx_keeps_its_gpu_module(driver: Path) -> None:
    said = errors_of(driver, ["--preload", RELEASE / "tests/cases_mpich", "sum"], {"COLL_REPORT": 1})
    assert said.count("cuInit") == 2 and "served 1 of 1" in said, said


def test_the_gpu_module_is_loaded_once_the_program_has_started_the_runtime(driver: Path) -> None:
    script = f"""import ctypes
ctypes.CDLL("libcuda.so.1").cuInit(0)
assert ctypes.CDLL("{RELEASE}/lib/libcoll.so").coll_init(ctypes.byref(ctypes.c_void_p())) == 0
assert "libuct_cuda" in open("/proc/self/maps").read()
assert ctypes.CDLL("{RELEASE}/lib/libcoll.so").coll_finalize() == 0"""
    assert errors_of(driver, ["/usr/bin/python3", "-c", script], {}).count("cuInit") == 4
