"""Sessions, intercommunicators, copies that are made without blocking, large counts and logicals."""

import json
from pathlib import Path

import pytest
from harness.jobs import BUILD, OPEN_MPI_5, RELEASE, run, succeeded
from mpi_jobs import OWN_TMP, Outcome, cases, each_abi, launch, library, needs_standard_abi


@each_abi
def test_the_host_serves_collectives_between_two_groups(abi: str) -> None:
    outcome = cases(abi, "collectives_between_groups", "sum", ranks=5 if abi == "openmpi" else 3, nodes=2).passed()
    assert {(row["collective"], row["why"]) for row in outcome.rows(host=True)} == {
        (collective, "an intercommunicator") for collective in ("barrier", "bcast", "reduce", "allreduce")}
    assert outcome.count(host=False) == 1


@each_abi
@pytest.mark.parametrize("nodes", [1, 2])
def test_requests_on_many_copies_that_were_begun_at_once(abi: str, nodes: int) -> None:
    cases(abi, "many_idups_at_once", ranks=3, nodes=nodes, report=False).served()


@each_abi
@pytest.mark.parametrize("true", [1, -1])
def test_a_logical_has_the_hosts_value_for_true(abi: str, true: int) -> None:
    cases(abi, "logicals_are_true_as_the_host_has_it", ranks=3, env={"FORTRAN_TRUE": true},
          modules=["other_true"] * (true == -1), report=False).served()


@each_abi
def test_ranks_may_mix_large_and_plain_counts(abi: str) -> None:
    cases(abi, "large_and_plain_counts_meet", report=False).served()


@pytest.mark.parametrize(("abi", "words", "calls"), [
    ("mpich", [], 4), pytest.param("standard", [], 4, marks=needs_standard_abi),
    pytest.param("standard", ["init"], 7, marks=needs_standard_abi)])
def test_a_program_with_sessions(abi: str, words: list[str], calls: int) -> None:
    assert launch(abi, [BUILD / f"tests/sessions_{abi}", *words], nodes=2).served().count(host=False) == calls


@pytest.mark.skipif(not OPEN_MPI_5.exists(), reason="Open MPI 5 is not installed")
def test_sessions_under_open_mpi_5(tmp_path: Path) -> None:
    succeeded(run(["cc", f"-I{OPEN_MPI_5}/include", Path(__file__).with_name("sessions.c"), f"-L{OPEN_MPI_5}/lib",
                   f"-Wl,-rpath,{OPEN_MPI_5}/lib", "-lmpi", "-o", tmp_path / "sessions"]))
    result = run([*OWN_TMP, OPEN_MPI_5 / "bin/mpirun", "--oversubscribe", "-n", 2, "env", f"LD_PRELOAD={library(RELEASE)}",
                  f"COLL_REPORT={tmp_path}/report.json", tmp_path / "sessions"], hosts=1)
    succeeded(result)
    assert Outcome(result, json.loads((tmp_path / "report.json").read_text())).served().count(host=False) == 4
