"""spin checks the models of the shared-memory protocol, and finds each fault that is seeded in them."""

import re
import shutil
from pathlib import Path

import pytest
from harness.jobs import run, succeeded

# With the sizes to check, the smallest first.
MODELS = {"frames.pml": ["RANKS=2 FRAMES=3", "RANKS=3 FRAMES=1"], "trading.pml": ["FRAMES=2"]}
HERE = Path(__file__).parent
FAULTS = sorted({(model, fault) for model in MODELS for fault in re.findall(r"FAULT_(\w+)", (HERE / model).read_text())})


def search(model: str, folder: Path, *definitions: str) -> str:
    shutil.copy(HERE / model, folder)
    succeeded(run(["spin", *(f"-D{each}" for each in definitions), "-a", model], cwd=folder))
    succeeded(run(["gcc", "-w", "-O1", "-DSAFETY", "pan.c", "-o", "pan"], cwd=folder))
    return run(["./pan", "-n", "-w22"], cwd=folder).stdout


@pytest.mark.parametrize(("model", "size"), [(model, size) for model in MODELS for size in MODELS[model]])
def test_every_rank_ends_and_reads_what_was_written_for_it(model: str, size: str, tmp_path: Path) -> None:
    outcome = search(model, tmp_path, *size.split())
    assert "errors: 0" in outcome and not re.search("not completed|too small", outcome), outcome


@pytest.mark.parametrize(("model", "fault"), FAULTS)
def test_a_seeded_fault_is_found(model: str, fault: str, tmp_path: Path) -> None:
    outcome = search(model, tmp_path, *MODELS[model][0].split(), f"FAULT_{fault}")
    assert re.search("pan:1: (assertion violated|invalid end state)", outcome), outcome
