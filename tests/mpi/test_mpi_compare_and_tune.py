"""COLL_COMPARE and COLL_TUNE behind an MPI."""

import json
import re
from pathlib import Path

import pytest
from mpi_jobs import cases, cases_with_every_trial, each_abi

STEPS = 200


@pytest.mark.parametrize(("abi", "host", "libcoll"), [("openmpi", 3, 0), ("mpich", 0, 2), ("openmpi", 5, 5)],
                         ids=["slower_host", "faster_host", "time_moves_to_a_later_wait"])
def test_the_estimate_is_the_known_difference(abi: str, host: int, libcoll: int) -> None:
    outcome = cases(abi, "steps_on_made_up_time", modules=["made_up_time"],
                    env={"COLL_COMPARE": 1, "HOST_SECONDS": host, "LIBCOLL_SECONDS": libcoll}).passed()
    found = outcome.report["comparison"]
    assert outcome.count(host=True) == pytest.approx(STEPS, abs=32) and outcome.count(host=False)
    assert found["saved_seconds"] == pytest.approx(STEPS * (host - libcoll), abs=15)
    assert found["rival_run_seconds"] == pytest.approx(STEPS * (1 + host), abs=15)
    by_row = {row["collective"]: row["saved_seconds"] for row in found["rows"]}
    assert by_row == pytest.approx({"allreduce": STEPS * (host - libcoll), "barrier": 0}, abs=15)
    if host != libcoll:
        verdict = r"saves \d+ s \+/- .*, or 7\d%" if host else r"loses \d+ s \+/- .*, or (19|20)\d%"
        assert re.match(f"libcoll: libcoll {verdict}", outcome.messages()[0])


# Open MPI 4's own collectives hang or crash on the mix's types, with or without libcoll.
@pytest.mark.parametrize("setting", ["COLL_COMPARE", "COLL_TUNE"])
def test_every_kind_of_call_stays_right(setting: str, tmp_path: Path) -> None:
    value = tmp_path / "app.json" if setting == "COLL_TUNE" else 1
    outcome = cases("mpich", "random_mix", ranks=4, nodes=2, env={setting: value, "ROUNDS": 150}).passed()
    assert outcome.count(host=False)
    assert setting == "COLL_TUNE" or outcome.count(host=True) > outcome.count(host=False) / 3


@each_abi
def test_requests_and_threads_take_turns_alike_on_all_ranks(abi: str) -> None:
    outcome = cases(abi, "hundreds_of_requests_at_once", "persistent_requests_start_in_any_order",
                    "threads_on_different_communicators", env={"COLL_COMPARE": 1, "THREADS": 1}).passed()
    assert outcome.count(host=False) and outcome.count(host=True)


def test_reproducible_sums_never_go_to_the_host() -> None:
    outcome = cases("openmpi", "sums_long_vectors", env={"COLL_COMPARE": 1, "COLL_REPRODUCIBLE": 1, "STEPS": 100}).served()
    found = outcome.report["comparison"]
    assert (found["saved_seconds"], found["rows"]) == (0, [])
    assert found["not_compared"] == pytest.approx({"reduction_seconds": outcome.report["collective_seconds"], "persistent_seconds": 0})
    (verdict,) = outcome.messages()
    assert re.match("libcoll: Reductions, which COLL_REPRODUCIBLE keeps .* were not compared. No other call", verdict)


def test_a_reproducible_job_compares_its_other_calls() -> None:
    found = cases("mpich", "steps_on_made_up_time", modules=["made_up_time"],
                  env={"COLL_COMPARE": 1, "COLL_REPRODUCIBLE": 1}).passed().report["comparison"]
    assert [row["collective"] for row in found["rows"]] == ["barrier"] and found["not_compared"]["reduction_seconds"] > 0


def test_persistent_requests_are_named_as_not_compared() -> None:
    outcome = cases("mpich", "persistent_requests_start_in_any_order", env={"COLL_COMPARE": 1}).passed()
    assert re.match(r"libcoll: Persistent requests took \S+% of the run, and were not compared", outcome.messages()[0])


@each_abi
def test_tuning_replaces_a_bad_rule_and_later_runs_take_the_table(abi: str, tmp_path: Path) -> None:
    table = tmp_path / "app.json"
    bad = {"collective": "allreduce", "algorithm": "ring", "segment": 64, "comment": "ours"}
    table.write_text("\ufeff" + json.dumps({"Format": 1, "Rules": [bad]}, indent=1).replace("\n", "\r\n"))
    # On the made-up network each of the rule's many messages takes a second.
    tuning = cases_with_every_trial(abi, "sums_long_vectors", nodes=2,
                                    env={"COLL_TUNE": table, "MESSAGE_MS": 1000, "STEPS": 200}).passed()
    new, old = json.loads(table.read_text())["Rules"]
    assert old == bad and (new["collective"], new["min_bytes"], new["max_bytes"]) == ("allreduce", 4097, "8K")
    assert f"wrote 1 new rule. Use it with COLL_TABLE={table}" in tuning.result.stderr

    (row,) = cases(abi, "sums_long_vectors", nodes=2, env={"COLL_TABLE": table, "STEPS": 3}).passed().report["calls"]
    assert row["why"] == "app.json rule 1" and row["algorithm"].startswith(new["algorithm"])
