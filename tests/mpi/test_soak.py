"""A short soak, so that the script keeps working."""

from harness.jobs import ROOT, run, succeeded


def test_a_short_soak_passes() -> None:
    assert "soak: 2000 calls a rank were right" in succeeded(run([ROOT / "tests/soak", "--calls", 2000])).stdout
