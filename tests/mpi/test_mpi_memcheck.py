"""Valgrind blames the program for nothing that libcoll does."""

from harness.jobs import RELEASE
from mpi_jobs import launch, library


def test_results_are_defined_though_uninitialised_bytes_went_before() -> None:
    program = ["valgrind", "--quiet", str(RELEASE / "tests/cases_mpich"), "results_are_defined_after_undefined_data"]
    job = launch("mpich", program, env={"LD_PRELOAD": library(RELEASE)}).served()
    assert "uninitialised" not in job.result.stderr and "Invalid" not in job.result.stderr
