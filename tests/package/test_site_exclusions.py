"""The programs that etc/libcoll/exclude leaves to the MPI."""

import shutil
from pathlib import Path

import pytest
from harness.jobs import RELEASE, Word, run, succeeded

BY_PATH: list[Word] = ["/usr/bin/python3", "apps/v1/bin/solve.py"]
THROUGH_LINK: list[Word] = ["/usr/bin/python3", "apps/current/bin/solve.py"]


@pytest.fixture
def site(tmp_path: Path) -> Path:
    """An installation, and a script and a program in apps/v1, to which apps/current is a link."""
    shutil.copytree(RELEASE / "lib/libcoll", tmp_path / "lib/libcoll")
    shutil.copy(RELEASE / "lib/libcoll_mpi.so", tmp_path / "lib")
    for folder in ("etc/libcoll", "apps/v1/bin"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "apps/current").symlink_to("v1")
    (tmp_path / "apps/v1/bin/solve.py").write_text("from mpi4py import MPI\nMPI.COMM_WORLD.Barrier()\n")
    shutil.copy(RELEASE / "tests/cases_mpich", tmp_path / "apps/v1/bin/solver")
    (tmp_path / "alias").symlink_to("apps/v1/bin/solver")
    return tmp_path


def messages(site: Path, exclude: bytes, command: list[Word]) -> str:
    (site / "etc/libcoll/exclude").write_bytes(exclude)
    preloaded: list[Word] = ["env", "TMPDIR=/dev/shm", f"LD_PRELOAD={site}/lib/libcoll_mpi.so", "COLL_REPORT=1"]
    return succeeded(run([RELEASE / "bin/collrun", "-n", 1, *preloaded, *command], hosts=1, cwd=site)).stderr


@pytest.mark.parametrize(("text", "command", "is_excluded"), [
    ("solve.py", BY_PATH, True),
    ("SITE/apps/current/bin/solve.py", BY_PATH, True),
    ("SITE/apps/v1/*", THROUGH_LINK, True),
    ("SITE/apps/current/*r", ["./alias", "sum"], True),
    ("*/current/bin/solver", ["apps/current/bin/solver", "sum"], True),
    ("# old\rother\rsolver\r", ["./alias", "sum"], True),
    ("solve\nSITE/apps/current/bin/solve\nSITE/apps/current/lib/*\nSITE/apps/current", ["./alias", "sum"], False),
], ids=["script", "link in pattern", "link in command", "link in both", "link behind a wildcard", "CR", "near misses"])
def test_a_program_is_found_by_any_of_its_names(site: Path, text: str, command: list[Word], is_excluded: bool) -> None:
    said = messages(site, text.replace("SITE", str(site)).encode(), command)
    assert ("excludes this program" in said) == is_excluded and ("served" in said) != is_excluded, said


def test_a_list_that_cannot_be_read_is_named(site: Path) -> None:
    assert "exclude cannot be read in full: it has NUL bytes" in messages(site, "solver\n".encode("utf-16"), ["./alias", "sum"])
