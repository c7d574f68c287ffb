"""spin checks the model of the shared-memory protocol, and finds each fault that is seeded in it."""

import re
import shutil
from pathlib import Path

import pytest
from harness.jobs import run, succeeded

MODEL = Path(__file__).with_name("frames.pml")
SMALLEST = "RANKS=2 FRAMES=3"
FAULTS = sorted(set(re.findall(r"FAULT_(\w+)", MODEL.read_text())))


def search(folder: Path, *definitions: str) -> str:
    shutil.copy(MODEL, folder)
    succeeded(run(["spin", *(f"-D{each}" for each in definitions), "-a", MODEL.name], cwd=folder))
    succeeded(run(["gcc", "-w", "-O1", "-DSAFETY", "pan.c", "-o", "pan"], cwd=folder))
    return run(["./pan", "-n", "-w22"], cwd=folder).stdout


@pytest.mark.parametrize("size", [SMALLEST, "RANKS=3 FRAMES=1"])
def test_every_rank_ends_and_reads_what_was_written_for_it(size: str, tmp_path: Path) -> None:
    outcome = search(tmp_path, *size.split())
    assert "errors: 0" in outcome and not re.search("not completed|too small", outcome), outcome


@pytest.mark.parametrize("fault", FAULTS)
def test_a_seeded_fault_is_found(fault: str, tmp_path: Path) -> None:
    outcome = search(tmp_path, *SMALLEST.split(), f"FAULT_{fault}")
    assert re.search("pan:1: (assertion violated|invalid end state)", outcome), outcome
