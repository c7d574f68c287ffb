"""The report's file, COLL_COMPARE and COLL_TUNE, in programs without an MPI."""

import json
from pathlib import Path

import pytest
from harness.jobs import BUILD, MADE_UP_NETWORK, Word, run, succeeded
from harness.native import collrun, report_rows, run_native

EXAMPLE = BUILD / "bin/example_pi"
# Each message between nodes takes a made-up second, beside which the machine's noise counts for nothing.
LOOP: list[Word] = ["env", f"LD_PRELOAD={MADE_UP_NETWORK}", "MESSAGE_MS=1000",
                    "ASAN_OPTIONS=verify_asan_link_order=0", BUILD / "tests/profiled_loop"]


@pytest.mark.parametrize("name", ["run.json", "run%j.json"])
def test_steps_of_one_batch_job_keep_their_own_reports(name: str, tmp_path: Path) -> None:
    steps = '"$@" & "$@" & "$@"; wait'
    for job in 7, 8:
        succeeded(run(["sh", "-c", steps, "sh", *collrun([1, 1]), EXAMPLE], hosts=1,
                      env={"COLL_REPORT": tmp_path / name, "SLURM_JOB_ID": job}))
    jobs = {file.name: json.loads(file.read_text())["job"] for file in tmp_path.iterdir()}
    assert jobs == {name.replace("%j", job).replace(".", f"{step}."): job
                    for job in ("78" if "%j" in name else "8") for step in ("", "-2", "-3")}


def test_a_report_that_cannot_be_written_is_printed() -> None:
    job = succeeded(run_native([EXAMPLE], [1, 1], {"COLL_REPORT": "/no/such/folder/report.json"}))
    assert "cannot write /no/such/folder/report.json" in job.stderr and "served 2 of 2" in job.stderr


def test_a_link_stays_a_link(tmp_path: Path) -> None:
    (tmp_path / "link").symlink_to("target")
    succeeded(run_native([EXAMPLE], [1, 1], {"COLL_REPORT": tmp_path / "link"}))
    assert (tmp_path / "link").is_symlink() and len(report_rows(tmp_path / "target")) == 2


def test_without_an_mpi_the_settings_are_compared_with_the_built_in_choice(tmp_path: Path) -> None:
    report = tmp_path / "report.json"
    job = succeeded(run_native([*LOOP, 100], [1, 2], {"COLL_COMPARE": 1, "COLL_REPORT": report,
                                                     "COLL_ALGORITHM": "ring/segment=8"}))
    for collective in "allreduce", "alltoallv", "bcast":
        reasons = {row["why"] for row in report_rows(report) if row["collective"] == collective}
        assert reasons == {"COLL_ALGORITHM", "the default"}
    found = json.loads(report.read_text())["comparison"]
    assert found["against"] == "builtin" and found["saved_seconds"] < 0 and "your tuning loses" in job.stderr


def test_trials_on_one_node_keep_results_right(tmp_path: Path) -> None:
    table, report = tmp_path / "app.json", tmp_path / "report.json"
    succeeded(run_native([*LOOP, 500], [1, 1, 1], {"COLL_TUNE": table, "COLL_REPORT": report}))
    assert "tried by measuring" in {row["why"] for row in report_rows(report)}
    assert "0 warnings" in succeeded(run([BUILD / "bin/collinfo", "check", table])).stdout


@pytest.mark.parametrize("nodes", [[1, 2], [1, 1, 2, 2]], ids=["two_ranks", "four_ranks"])
@pytest.mark.long(nodes=[[1, 1, 2, 2]])
def test_trials_beat_a_bad_table(nodes: list[int], tmp_path: Path) -> None:
    site, table, report = (tmp_path / name for name in ("site.json", "app.json", "report.json"))
    site.write_text(json.dumps({"format": 1, "rules": [{"collective": "allreduce", "algorithm": "ring", "segment": 64}]}))
    table.touch()
    settings: dict[str, Word] = {"COLL_TABLE": site, "COLL_TUNE": table, "COLL_REPORT": report}
    succeeded(run_native([*LOOP, 300], nodes, settings))
    assert "0 warnings" in succeeded(run([BUILD / "bin/collinfo", "check", table])).stdout
    rules = json.loads(table.read_text())["rules"]
    ((number, rule),) = ((number, rule) for number, rule in enumerate(rules, 1) if rule["collective"] == "allreduce")
    assert (rule["min_ranks"], rule["max_ranks"], rule["max_nodes"]) == (len(nodes), len(nodes), max(nodes))

    succeeded(run_native([*LOOP, 1], nodes, settings))
    assert [row["why"] for row in report_rows(report) if row["collective"] == "allreduce"] == [f"app.json rule {number}"]


@pytest.mark.parametrize(("settings", "message"), [
    ({"COLL_TUNE": "/no/such/folder/app.json"}, "COLL_TUNE: cannot write /no/such/folder/app.json"),
    ({"COLL_TUNE": 1}, "COLL_TUNE=1: expected a file"),
    ({"COLL_TUNE": "app.json", "COLL_COMPARE": 1}, "Tune first"),
    ({"COLL_REPORT_ROWS": "many"}, "expected all, or a number")])
def test_a_bad_setting_stops_the_job_at_start(settings: dict[str, Word], message: str) -> None:
    job = run_native([EXAMPLE], [1, 1], settings)
    assert job.returncode == 1 and message in job.stderr and not job.stdout


def test_a_file_that_is_no_table_is_not_overwritten(tmp_path: Path) -> None:
    (tmp_path / "notes").write_text("my notes")
    job = run_native([EXAMPLE], [1, 1], {"COLL_TUNE": tmp_path / "notes"})
    assert job.returncode == 1 and "notes" in job.stderr and (tmp_path / "notes").read_text() == "my notes"
