"""The answers of unchanged MPI programs."""

import json
from pathlib import Path

import pytest
from harness.case_lists import KNOWN_TRAPS, REQUESTS
from harness.jobs import RELEASE
from mpi_jobs import COLLECTIVES, FAMILIES, cases, each_abi, each_debian_abi, fortran_program, launch, library, with_and_without_report


@each_abi
@pytest.mark.parametrize("family", ["", *FAMILIES])
def test_known_traps_under_every_algorithm(abi: str, family: str) -> None:
    rows = cases(abi, *KNOWN_TRAPS, ranks=3, nodes=2, env={"COLL_ALGORITHM": family}).served().rows(host=False)
    assert not family or {"allreduce", "reduce", "bcast"} <= {row["collective"] for row in rows if row["algorithm"].startswith(family)}


@each_abi
@pytest.mark.parametrize("nodes", [1, 2])
def test_known_traps_and_random_mix_with_default_settings(abi: str, nodes: int) -> None:
    cases(abi, *KNOWN_TRAPS, "long_bcast_with_short_last_block", "random_mix", ranks=3, nodes=nodes, report=False,
          env={"SEED": 5 + nodes, "ROUNDS": 30 if abi != "openmpi" and nodes == 2 else 200}).served()


@each_abi
def test_without_a_report_a_call_that_goes_to_the_host_is_still_noticed(abi: str) -> None:
    job = cases(abi, "sum", report=False, env={"COLL_DISABLE": "allreduce"}).result
    assert job.returncode != 0 and "MPI_Allreduce reached the host" in job.stderr


@each_abi
@pytest.mark.parametrize(("ranks", "family"), [(5, "rabenseifner"), (6, "recursive_doubling"), (7, "")])
def test_long_bcast_with_a_short_last_block(abi: str, ranks: int, family: str) -> None:
    cases(abi, "long_bcast_with_short_last_block", ranks=ranks, env={"COLL_ALGORITHM": family}).served()


@each_abi
def test_rule_for_ring_is_passed_over_for_a_non_commutative_operation(abi: str, tmp_path: Path) -> None:
    table = tmp_path / "ring.json"
    table.write_text(json.dumps({"format": 1, "rules": [{"collective": "allreduce", "algorithm": "ring"}]}))
    outcome = cases(abi, "non_commutative_operation", ranks=4, nodes=2, round_robin=True,
                    env={"COLL_TABLE": table}).served()
    (row,) = outcome.rows(host=False)
    assert row["algorithm"] != "ring" and "passed over" in row["why"]


@each_abi
@pytest.mark.long
def test_sizes_past_2_gib(abi: str) -> None:
    cases(abi, "message_past_2_gib", "packed_message_past_2_gib", "displacements_past_2_gib").served()


@each_abi
@pytest.mark.parametrize(("ranks", "nodes", "seed"), [(2, 1, 1), (5, 1, 2), (5, 2, 3), (3, 3, 4)])
@pytest.mark.long(abi=["openmpi"], ranks=[5])
def test_random_mix(abi: str, ranks: int, nodes: int, seed: int) -> None:
    rounds = 100 if abi != "openmpi" and ranks > 2 else 300
    outcome = cases(abi, "random_mix", ranks=ranks, nodes=nodes, round_robin=seed == 3,
                    env={"SEED": seed, "ROUNDS": rounds}).served()
    assert {row["collective"] for row in outcome.rows(host=False)} == COLLECTIVES


@pytest.mark.parametrize(("abi", "ranks", "nodes"), [("mpich", 2, 1), ("openmpi", 3, 1), ("openmpi", 3, 2)])
def test_random_mix_of_any_length(abi: str, ranks: int, nodes: int) -> None:
    cases(abi, "random_mix", ranks=ranks, nodes=nodes, report=False,
          env={"ANY_LENGTH": 1, "SEED": ranks + nodes, "ROUNDS": 40}).served()


@each_abi
def test_random_mix_over_the_host_transport(abi: str) -> None:
    outcome = cases(abi, "random_mix", ranks=4 if abi == "openmpi" else 2, nodes=2,
                    env={"COLL_TRANSPORT": "host", "BLOCKING_ONLY": 1, "SEED": 5}).served()
    assert outcome.report["transport"] == "host"


@each_abi
@with_and_without_report
def test_requests_follow_the_standard(abi: str, report: bool) -> None:
    cases(abi, *REQUESTS, ranks=3, nodes=2, report=report).served()


@each_abi
def test_errors_reach_the_handler(abi: str) -> None:
    outcome = cases(abi, "errors_reach_the_handler").passed()
    assert outcome.count(host=True) == 1 and outcome.count(host=False) == 2
    assert not outcome.messages()


@each_abi
def test_fatal_error_names_the_argument(abi: str) -> None:
    outcome = cases(abi, "fatal_error")
    assert outcome.result.returncode != 0
    assert "libcoll: bcast: root 2 is not among the 2 ranks" in outcome.messages()


@each_debian_abi
@pytest.mark.parametrize("binding", [1, 2, 3], ids=["mpif.h", "mpi", "mpi_f08"])
def test_fortran(abi: str, binding: int, tmp_path: Path) -> None:
    persistent = abi == "mpich"
    program = fortran_program(abi, "bindings.F90", tmp_path, f"-DBINDING={binding}", *["-DHAS_PERSISTENT"] * persistent)
    launch(abi, [program], ranks=3, env={"LD_PRELOAD": library(RELEASE)}, report=False).served()
    outcome = launch(abi, [program], ranks=3, env={"LD_PRELOAD": library(RELEASE)}).served()
    assert {row["collective"] for row in outcome.rows(host=False)} == COLLECTIVES
    assert outcome.count(host=False) == 27 + 3 * persistent + (binding == 3)
