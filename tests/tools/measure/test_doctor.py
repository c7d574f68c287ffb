"""collinfo doctor says what libcoll does in a job, and what to change."""

import os
import re

import pytest
from harness.jobs import BUILD, Word, run, succeeded
from harness.native import collrun, run_native
from measuring import run_under

DOCTOR: list[Word] = [BUILD / "bin/collinfo", "doctor"]


def findings(text: str) -> dict[str, str]:
    return {line[:15].strip(): line[15:] for line in text.split("\n\n")[0].splitlines()}


@pytest.mark.parametrize(("abi", "name"), [("openmpi", "Open MPI"), ("mpich", "MPICH")])
def test_it_names_the_launchers_mpi_and_races_it(abi: str, name: str) -> None:
    said = succeeded(run_under(abi, DOCTOR)).stdout
    found = findings(said)
    assert found["MPI"].startswith(name) and found["Shared memory"].startswith("yes") and found["Single copies"] == "yes"
    # The race stops early on a busy machine.
    assert re.search(r"^barrier +\w+ +[\d.]+ +[\d.]+ +[\d.]+$", said, re.MULTILINE)
    assert "Bind each rank" in said or "more ranks than cores" in said


def test_it_names_the_device_between_nodes() -> None:
    assert findings(succeeded(run_native(DOCTOR, [1, 2])).stdout)["Transport"].startswith("UCX over TCP on eth0")


def test_it_names_what_to_change() -> None:
    one_core: list[Word] = ["taskset", "-c", min(os.sched_getaffinity(0))]
    said = succeeded(run([*one_core, *collrun([1, 1]), *DOCTOR], hosts=1, env={"COLL_POOL": 0})).stdout
    advice = said.split("To change:")[1]
    assert findings(said)["Shared memory"] == "no" and "Unset COLL_POOL" in advice and "more ranks than cores" in advice


@pytest.mark.parametrize(("order", "advises"), [(["profiler", "libcoll"], True), (["libcoll", "profiler"], False),
                                                (["io_profiler", "libcoll"], False), (["profiler"], False)])
def test_it_names_a_profiler_that_keeps_collectives_from_libcoll(order: list[str], advises: bool) -> None:
    preload = ":".join(str(BUILD / ("lib/libcoll_mpi.so" if name == "libcoll" else f"tests/{name}_mpich.so")) for name in order)
    said = succeeded(run(["mpiexec.mpich", "-n", 1, "env", f"LD_PRELOAD={preload}", "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0",
                          *DOCTOR, "--mpi", "mpich"], hosts=1)).stdout
    assert ("profiler_mpich.so wraps collectives, and may keep them from libcoll. Put libcoll_mpi.so before it" in said) == advises
