"""The report's account of MPI-IO and the host's other calls, alone and beside an I/O profiler."""

import json
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, RELEASE, run, succeeded
from mpi_jobs import cases, each_abi, each_debian_abi, fortran_program, launch, library

SLOW_HOST = ["slow_calls", "made_up_time"]
in_either_order = pytest.mark.parametrize("order", [1, -1], ids=["profiler_first", "libcoll_first"])


def io_rows(report: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {row["function"].removeprefix("MPI_File_"): row for row in report["io"]}


def calls_and_bytes(report: dict[str, Any]) -> dict[str, tuple[int, int]]:
    return {name: (row["calls"], row["bytes"]) for name, row in io_rows(report).items()}


def with_io_profiler(abi: str, order: int, build: Path = BUILD) -> str:
    return ":".join(map(str, [build / f"tests/io_profiler_{abi}.so", library(build)][::order]))


@each_abi
def test_each_function_has_a_row_with_its_calls_bytes_and_rate(abi: str, tmp_path: Path) -> None:
    report = cases(abi, "writes_and_reads_a_file", cwd=tmp_path).served().report
    assert calls_and_bytes(report) == {
        "open": (2, 0), "write_at_all": (6, 24000), "read_at_all_begin": (2, 8000), "iread_at": (2, 40),
        "write_at": (1, 28), "write": (2, 0), "close": (2, 0)}
    rows = io_rows(report)
    assert {name for name, row in rows.items() if "bytes_per_second" in row} == {"write_at_all", "read_at_all_begin", "write_at"}
    # One rank of two made this call, and its rate is that rank's.
    assert rows["write_at"]["bytes_per_second"] == pytest.approx(28 / (2 * rows["write_at"]["run_seconds"]), rel=1e-3)


@each_abi
@pytest.mark.parametrize(("disable", "seconds"), [("", 100), ("allreduce", 200)], ids=["served", "hosts"])
def test_a_collective_inside_mpi_io_counts_as_io_alone(abi: str, disable: str, seconds: int, tmp_path: Path) -> None:
    report = cases(abi, "syncs_a_file", cwd=tmp_path, modules=SLOW_HOST,
                   env={"HOST_SECONDS": 100, "COLL_DISABLE": disable}).passed().report
    sync = io_rows(report)["sync"]
    assert sync["calls"] == 2 and sync["run_seconds"] == pytest.approx(seconds, abs=40)
    assert [row["collective"] for row in report["calls"]] == ["barrier"] and report["collective_seconds"] < 50


def test_a_rank_that_a_collective_write_held_up_is_not_blamed(tmp_path: Path) -> None:
    report = cases("mpich", "meets_after_a_collective_write", cwd=tmp_path, modules=SLOW_HOST).served().report
    assert io_rows(report)["write_all"]["longest_seconds"] >= 3
    assert report["by_node"][0]["late_seconds"][0] < report["by_node"][0]["waiting_seconds"][1] / 2


def test_a_job_that_is_stuck_in_mpi_io_leaves_the_call(tmp_path: Path) -> None:
    file = tmp_path / "report.json"
    assert cases("mpich", "is_stuck_in_opening_a_file", cwd=tmp_path, env={"COLL_REPORT": file}).result.returncode
    report = json.loads(file.read_text())
    assert io_rows(report)["open"]["run_seconds"] == report["unfinished"]["in_io"]["run_seconds"] > 0
    assert "It had been in MPI_File_open for" in succeeded(run([BUILD / "bin/collinfo", "report", file])).stdout


@each_abi
@pytest.mark.parametrize(("disable", "in_collectives"), [("", 0), ("barrier", 200)], ids=["served", "hosts"])
def test_other_calls_are_timed_by_group_without_the_waits_for_collectives(abi: str, disable: str, in_collectives: int) -> None:
    report = cases(abi, "makes_one_call_of_each_group", modules=SLOW_HOST, env={"COLL_DISABLE": disable}).passed().report
    assert report["other_seconds"] == pytest.approx(
        {"point_to_point": 100, "requests": 2 * 200, "one_sided": 2 * 300, "communicators": 400}, abs=40)
    assert report["collective_seconds"] == pytest.approx(in_collectives, abs=40) and "io" not in report


@each_abi
def test_the_calls_work_without_a_report(abi: str, tmp_path: Path) -> None:
    cases(abi, "makes_one_call_of_each_group", "writes_and_reads_a_file", cwd=tmp_path, env={"COLL_REPORT": ""}).passed()


@each_debian_abi
@pytest.mark.parametrize("flags", [[], ["-DF08"]], ids=["mpi", "mpi_f08"])
def test_fortran_is_timed_alone_and_beside_an_io_profiler(abi: str, flags: list[str], tmp_path: Path) -> None:
    program = fortran_program(abi, "host_calls.F90", tmp_path, *flags)
    for preload in (str(library(RELEASE)), with_io_profiler(abi, 1, RELEASE), with_io_profiler(abi, -1, RELEASE)):
        outcome = launch(abi, [program], cwd=tmp_path, env={"LD_PRELOAD": preload}).served()
        assert calls_and_bytes(outcome.report) == {"open": (2, 0), "write_at_all": (2, 2000), "close": (2, 0)}
        assert outcome.report["other_seconds"]["point_to_point"] > 0 < outcome.report["other_seconds"]["one_sided"]
        assert ("I/O profiler saw 1 init, 1 writes" in outcome.result.stdout) == ("io_profiler" in preload.split("/tests/")[-1])


@each_abi
@in_either_order
@pytest.mark.parametrize("threads", [0, 1], ids=["init", "init_thread"])
def test_an_io_profiler_and_libcoll_both_do_their_job(abi: str, order: int, threads: int, tmp_path: Path) -> None:
    outcome = cases(abi, "writes_and_reads_a_file", "in_place_iallreduce_of_uneven_count", cwd=tmp_path,
                    env={"LD_PRELOAD": with_io_profiler(abi, order), "THREADS": threads}).served()
    assert outcome.result.stdout.count("I/O profiler saw 1 init, 3 writes") == 2
    assert calls_and_bytes(outcome.report)["write_at_all"] == (6, 24000) and "unfinished" not in outcome.report
