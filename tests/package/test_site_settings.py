"""The defaults in etc/libcoll/libcoll.conf."""

import re
import shutil
from pathlib import Path

import pytest
from harness.jobs import BUILD, Result, run, succeeded
from harness.native import report_rows, run_native


def install(prefix: Path, text: bytes, program: str = "bin/collinfo") -> Path:
    for folder in ("bin", "etc/libcoll"):
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    (prefix / "etc/libcoll/libcoll.conf").write_bytes(text)
    return Path(shutil.copy(BUILD / program, prefix / "bin"))


def settings(prefix: Path, text: bytes, **env: str) -> Result:
    return run([install(prefix, text), "settings"], env=env)


@pytest.mark.parametrize("text", [
    b"COLL_TIMEOUT=30\nCOLL_WAIT=yield\n",
    b"\xef\xbb\xbfCOLL_TIMEOUT=30\r\nCOLL_WAIT=yield\r\n\r\n",
    b"COLL_TIMEOUT=30\rCOLL_WAIT=yield",
    b"  coll_timeout = 30  # half a minute\nexport COLL_WAIT=\"yield\"\n\n# COLL_CHECK=1\nCOLL_TIMEOUT=30\n"])
def test_the_file_lies_below_the_environment_however_it_was_saved(text: bytes, tmp_path: Path) -> None:
    shown = succeeded(settings(tmp_path, text, COLL_WAIT="spin")).stdout
    assert re.search(rf"^COLL_TIMEOUT=30\n +From {tmp_path}/etc/libcoll/libcoll.conf, line 1", shown, re.MULTILINE), shown
    assert re.search(r"^COLL_WAIT=spin\n +From the environment", shown, re.MULTILINE)
    assert shown.count("libcoll.conf") == 1


@pytest.mark.parametrize(("text", "complaint"), [
    (b"\nCOLL_TIME=10", "COLL_TIMEOUT"), (b"TIMEOUT=10", "TIMEOUT"), (b"COLL_WAIT=often", "COLL_WAIT"),
    (b"COLL_WAIT", "expected NAME=value"), (b"COLL_WAIT='spin", "not closed"),
    (b"COLL_WAIT=spin\nCOLL_WAIT=yield", "another value"), ("COLL_CHECK=1".encode("utf-16"), "UTF-8"),
    (b"#" * 20000, "16 KiB"), (b"COLL_COMPARE=1\nCOLL_TUNE=t.json", "line 2: COLL_TUNE's trials")], ids=range(9))
def test_a_fault_is_named_with_the_file(text: bytes, complaint: str, tmp_path: Path) -> None:
    result = settings(tmp_path, text)
    assert result.returncode == 1 and complaint in result.stderr and "libcoll.conf" in result.stderr, result.stderr


def test_a_variable_that_is_no_setting_gets_one_line_and_the_job_runs() -> None:
    env = {"COLL_TYPE": "allreduce", "COLL_ALG": "3", "COLL_FREQUENCY": "10"}
    warnings = succeeded(run_native([BUILD / "bin/collbench", "barrier", "-i", 1], [1, 1], env)).stderr.splitlines()
    assert sorted(line.split()[1] for line in warnings) == sorted(env)
    assert any(line.endswith("COLL_ALG is no setting. Did you mean COLL_ALGORITHM?") for line in warnings)


@pytest.mark.parametrize(("sites", "users"), [("COLL_COMPARE", "COLL_TUNE"), ("COLL_TUNE", "COLL_COMPARE")])
def test_a_users_setting_goes_before_the_sites_that_it_clashes_with(sites: str, users: str, tmp_path: Path) -> None:
    values = {"COLL_COMPARE": "1", "COLL_TUNE": str(tmp_path / "tuned.json")}
    text, env = f"{sites}={values[sites]}\n".encode(), {users: values[users]}
    shown = succeeded(settings(tmp_path, text, **env)).stdout
    assert f"{sites} (not set)\n    Your {users} goes before {tmp_path}/etc/libcoll/libcoll.conf, line 1" in shown
    assert f"{sites}={values[sites]}\n" in succeeded(settings(tmp_path, text, **{users: "off"})).stdout
    # Rank 1 reads no site's file, so the ranks agree only if the site's line counts for nothing.
    bench = install(tmp_path, text, "bin/collbench")
    script = f'[ $PMI_RANK = 0 ] && exec {bench} "$@" || exec {BUILD}/bin/collbench "$@"'
    succeeded(run_native(["sh", "-c", script, "sh", "barrier", "-i", 1], [1, 1], env))
    assert (tmp_path / "tuned.json").exists() == (users == "COLL_TUNE")


def test_a_job_takes_the_defaults_and_an_empty_variable_undoes_one(tmp_path: Path) -> None:
    bench = install(tmp_path, f"COLL_REPORT={tmp_path}/report.json\n".encode(), "bin/collbench")
    succeeded(run_native([bench, "barrier", "-i", 1], [1, 1], {"COLL_REPORT": ""}))
    assert not (tmp_path / "report.json").exists()
    succeeded(run_native([bench, "barrier", "-i", 1], [1, 1]))
    assert "barrier" in {row["collective"] for row in report_rows(tmp_path / "report.json")}


def test_colltune_runs_whatever_the_site_has_turned_on(tmp_path: Path) -> None:
    tuner = install(tmp_path, b"COLL_COMPARE=1\nCOLL_REPRODUCIBLE=1\nCOLL_DISABLE=scan\n", "bin/colltune")
    succeeded(run_native([tuner, "-o", tmp_path / "t.json", "--seconds", 10, "--collectives", "barrier"], [1, 1]))
    assert "barrier" in (tmp_path / "t.json").read_text()

def test_a_sites_default_that_does_not_suit_a_job_does_not_stop_it(tmp_path: Path) -> None:
    bench = install(tmp_path, f"COLL_TRANSPORT=host\nCOLL_TUNE={tmp_path}/missing/t.json\n".encode(), "bin/collbench")
    assert "the table is not written" in succeeded(run_native([bench, "barrier", "-i", 1], [1, 1])).stderr
