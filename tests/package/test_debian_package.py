"""The package that CPack makes. It is laid over /usr only inside a test host."""

import re
from pathlib import Path

import pytest
from harness.jobs import RELEASE, run, succeeded
from outside import check_that_programs_build_and_run


@pytest.fixture(scope="module")
def package(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("package")
    succeeded(run(["cpack", "--config", RELEASE / "CPackConfig.cmake", "-B", folder]))
    (made,) = folder.glob("*.deb")
    return made


def packages_in(package: Path, field: str) -> set[str]:
    return set(re.findall(r"(?:^|, )([^ ,\n]+)", succeeded(run(["dpkg-deb", "--field", package, field])).stdout))


def test_the_package_needs_no_mpi_and_programs_run_on_it(package: Path, tmp_path: Path) -> None:
    needed = packages_in(package, "Depends")
    assert needed >= {"libc6", "libucx0", "libhwloc15", "libnuma1", "libjansson4"}
    assert not [name for name in needed if "mpi" in name]
    assert packages_in(package, "Suggests") >= {"libopenmpi3", "libmpich12"}

    succeeded(run(["dpkg-deb", "--extract", package, tmp_path / "files"]))
    (tmp_path / "files/etc/libcoll/table.json").write_text('{"format": 1, "rules": [{"algorithm": "ring"}]}')
    install = f"""mount -t overlay overlay -o lowerdir={tmp_path}/files/usr:/usr /usr
        cp /etc/hosts {tmp_path}/files/etc
        mount -t overlay overlay -o lowerdir={tmp_path}/files/etc:/etc /etc"""
    tools = "mpiexec.mpich -n 2 collbench barrier -i 1"
    assert "host" in check_that_programs_build_and_run(Path("/usr"), tmp_path / "user", install, tools)
    assert "table.json rule 1" in (tmp_path / "user/mpich.json").read_text()


@pytest.mark.long
def test_the_package_passes_lintian(package: Path) -> None:
    assert package.name.startswith("libcoll_0.3.0_")
    succeeded(run(["lintian", "--allow-root", "--fail-on", "error,warning", package]))
