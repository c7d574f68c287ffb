"""bench/bystander prints its ratios, and tells of jobs that fail."""

import re
from pathlib import Path

import pytest
from harness.jobs import RELEASE, ROOT, Result, Word, run


def bystander(folder: Path, *words: Word) -> Result:
    # Bare MPICH 4.0 now and then hangs at its end.
    return run([ROOT / "bench/bystander/bystander.py", "--hosts", "ompi4", "--layouts", "wire", "--rounds", 1,
                "--seconds", "0.02", "--only", "late_peer/wait,ping_pong/send", *words], env={"RACE_PEERS": folder})


def test_each_program_gets_its_ratios_and_they_decide_the_status(tmp_path: Path) -> None:
    result = bystander(tmp_path, "--libraries", RELEASE / "lib")
    rows = re.findall(r"^(\w+/\w+)((?: +[\d.]+){8})", result.stdout, re.M)
    assert [name for name, _ in rows] == ["late_peer/wait", "ping_pong/send"], result.stdout + result.stderr
    for _, text in rows:
        figures = [float(word) for word in text.split()]
        for bare, preloaded, ratio, noise in figures[:4], figures[4:]:
            assert ratio == pytest.approx(preloaded / bare, rel=0.1, abs=0.01) and noise == 0
    assert result.returncode == bool(re.search("SLOWER|LARGER", result.stdout))


@pytest.mark.long
def test_a_library_that_does_not_load_fails_each_program(tmp_path: Path) -> None:
    (tmp_path / "libcoll_mpi.so").touch()
    result = bystander(tmp_path, "--libraries", tmp_path)
    assert result.returncode == 1 and result.stdout.count("WITH LIBCOLL failed") == 2
