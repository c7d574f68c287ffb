"""What users get from `cmake --install`, used from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from harness.jobs import RELEASE, ROOT, Word, run, succeeded

ANSWER = "2 ranks find that pi is 3.1415926536\n"
COLLECTIVES = (
    "barrier bcast reduce allreduce reduce_scatter reduce_scatter_block scan exscan gather gatherv"
    " scatter scatterv allgather allgatherv alltoall alltoallv alltoallw"
).split()
# Names may be added here, and never taken away.
RELEASED = {f"coll_{name}" for each in COLLECTIVES for name in (each, f"i{each}", f"{each}_init")} | {
    f"coll_{name}"
    for name in (
        "init init_with finalize version error_message type_record op_create op_free start wait test"
        " request_free team_rank team_size team_dup team_split team_free"
    ).split()
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("installed")
    succeeded(run(["cmake", "--install", RELEASE, "--prefix", folder / "first"]))
    return (folder / "first").rename(folder / "moved")


def run_on_two_ranks(prefix: Path, program: Path) -> str:
    return succeeded(run([prefix / "bin/collrun", "-n", 2, program], hosts=1)).stdout


def test_a_cmake_project_finds_the_package(prefix: Path, tmp_path: Path) -> None:
    shutil.copy(ROOT / "examples/pi.c", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(user C)\nfind_package(coll 0.1 REQUIRED)\n"
        "add_executable(pi pi.c)\ntarget_link_libraries(pi coll::coll)\n"
    )
    succeeded(run(["cmake", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", "."], cwd=tmp_path))
    succeeded(run(["ninja"], cwd=tmp_path))
    assert run_on_two_ranks(prefix, tmp_path / "pi") == ANSWER


@pytest.mark.parametrize("compiler", [["gcc", "-std=c99"], ["g++", "-std=c++11", "-x", "c++"]], ids=["c", "c++"])
def test_pkg_config_builds_the_example(prefix: Path, compiler: list[str], tmp_path: Path) -> None:
    found = run(["pkg-config", "--cflags", "--libs", "coll"], env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
    flags: list[Word] = [*succeeded(found).stdout.split(), f"-Wl,-rpath,{prefix}/lib", "-o", tmp_path / "pi"]
    succeeded(run([*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", ROOT / "examples/pi.c", *flags]))
    assert run_on_two_ranks(prefix, tmp_path / "pi") == ANSWER


def test_the_library_exports_the_released_names_alone(prefix: Path) -> None:
    listing = succeeded(run(["nm", "-D", "--defined-only", prefix / "lib/libcoll.so.1"])).stdout
    assert {line.split()[-1] for line in listing.splitlines()} == RELEASED


def test_no_installed_program_looks_for_libraries_in_the_build_or_the_current_folder(prefix: Path) -> None:
    files = [path for folder in ("bin", "lib", "libexec") for path in (prefix / folder).rglob("*") if path.is_file()]
    paths = re.findall(r"runpath: \[(.*)\]", run(["readelf", "-d", *files]).stdout)
    assert paths
    assert not [entry for path in paths for entry in path.split(":") if not entry or str(RELEASE) in entry]
