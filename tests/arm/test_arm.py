"""libcoll built for aarch64, under qemu-user. This machine's launchers start the emulated ranks."""

import json
import re
from pathlib import Path

import pytest
from harness.jobs import RELEASE, ROOT, RSH, Word, run, succeeded
from harness.native import report_rows, run_native

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("arm")]
LIBRARIES, ARM = RELEASE / "arm_libraries", RELEASE / "arm"
EMULATOR: list[Word] = ["qemu-aarch64", "-L", LIBRARIES]


@pytest.fixture(scope="module", autouse=True)
def cross_build() -> None:
    succeeded(run([ROOT / "tests/harness/fetch_arm_libraries", LIBRARIES]))
    packages = {"PKG_CONFIG_SYSROOT_DIR": str(LIBRARIES),
                "PKG_CONFIG_LIBDIR": f"{LIBRARIES}/usr/lib/aarch64-linux-gnu/pkgconfig"}
    succeeded(run(["cmake", "-S", ROOT, "-B", ARM, "-G", "Ninja", "-DCOLL_TESTS=ON", "-DCOLL_WERROR=ON",
                   "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", f"-DCMAKE_SYSROOT={LIBRARIES}",
                   "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc", "-DCOLL_LIKWID=OFF",
                   f"-DCMAKE_CROSSCOMPILING_EMULATOR={';'.join(map(str, EMULATOR))}"], env=packages))
    succeeded(run(["cmake", "--build", ARM], env=packages))


def test_the_unit_tests() -> None:
    # The proofs are about plans, which no processor changes, and take too long here.
    succeeded(run(["ctest", "--test-dir", ARM, "--parallel", 2, "--output-on-failure", "--no-tests=error",
                   "--exclude-regex", "proof"]))


@pytest.mark.parametrize(("source", "instructions"), [
    ("kernels", [r"fadd\s+v\d+\.2d", r"fmul\s+v\d+\.4s", r"smax\s+v\d+\.4s", r"umin\s+v\d+\.16b", r"eor\s+v\d+\.16b"]),
    ("block_copy", [r"(ldr|ldp|ldur)\s+q\d+", r"(str|stp|stur)\s+q\d+"])])
def test_the_kernels_use_neon(source: str, instructions: list[str]) -> None:
    code = succeeded(run(["aarch64-linux-gnu-objdump", "-d", *ARM.glob(f"runtime/**/{source}.c.o")])).stdout
    assert [wanted for wanted in instructions if not re.search(wanted, code)] == []


@pytest.mark.parametrize("nodes", [[1, 1], [1, 1, 1, 1, 1], [1, 1, 2, 2, 3]], ids=["pair", "node", "cluster"])
def test_every_algorithm_gives_the_arithmetic_answer(nodes: list[int], tmp_path: Path) -> None:
    job = run_native([*EMULATOR, ARM / "tests/random_calls", len(nodes), 1, 300_000], nodes,
                     {"COLL_REPORT": tmp_path / "report.json"})
    assert succeeded(job).stdout == "all right\n"
    assert len({row["collective"] for row in report_rows(tmp_path / "report.json")}) == 17


@pytest.mark.parametrize("hosts", ["node1:3", "node1:2,node2:1"])
def test_the_preloaded_library_serves_mpich(hosts: str, tmp_path: Path) -> None:
    result = run(["mpiexec.mpich", "-launcher", "rsh", "-launcher-exec", RSH, "-hosts", hosts, "-n", 3, *EMULATOR,
                  "-E", f"LD_PRELOAD={ARM}/lib/libcoll_mpi.so", ARM / "tests/cases_mpich", "random_mix",
                  "random_types_move_as_the_host_packs_them"], hosts=2,
                 env={"COLL_REPORT": tmp_path / "report.json", "COLL_WAIT": "yield", "ROUNDS": 100})
    assert "passed on 3 ranks" in succeeded(result).stdout
    rows = json.loads((tmp_path / "report.json").read_text())["calls"]
    assert rows and all(row["algorithm"] != "host" for row in rows)
