"""collbench runs what it says it runs, checks it, and writes it down."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness.jobs import RELEASE, ROOT, run, succeeded
from harness.native import report_rows, run_native
from measuring import COLLBENCH, LAUNCHERS, LOPSIDED_HOST, run_under


@pytest.mark.parametrize("form", ["blocking", "nonblocking", "persistent"])
@pytest.mark.parametrize("abi", [None, *LAUNCHERS])
def test_all_collectives_give_right_results(abi: str | None, form: str) -> None:
    # MPICH 4.0's own persistent gather, scatter and allgather give wrong results.
    sides = ["libcoll", "host"] if abi and (abi, form) != ("mpich", "persistent") else ["libcoll"]
    command = [str(COLLBENCH), "all", "-m", "100,", "-i", "1", "-c", "-a", ",".join(sides), "--form", form,
               "--json", "-"]
    found = json.loads(succeeded(run_under(abi, command) if abi else run_native(command, [1, 2, 1])).stdout)
    assert (found["host"] is None) == (abi is None)
    rows = found["results"]
    assert len({row["collective"] for row in rows}) == 22 and len(rows) == 22 * len(sides)
    for row in rows:
        assert row["right"] and row["form"] == form and ("overlap_percent" in row) == (form != "blocking")
        assert (row["ran"] == "host") == (row["algorithm"] == "host")


def test_a_wrong_result_fails_the_run() -> None:
    result = run_under("openmpi", ["env", LOPSIDED_HOST, COLLBENCH, "alltoall", "-m", "8,", "-i", 1, "-c"])
    assert result.returncode != 0 and "alltoall of 8 bytes by host gave a wrong result" in result.stderr
    assert re.search("Fail +host", result.stdout) and re.search("Pass +libcoll", result.stdout)


def test_each_column_runs_its_own_recipe_and_all_files_agree(tmp_path: Path) -> None:
    recipes = ["ring", "two_level/method=relay/segment=4K"]
    text = succeeded(run_native(
        [COLLBENCH, "allreduce", "-m", "8:512:8,3K", "-i", 25, "-a", ",".join(recipes), "--json", tmp_path / "j",
         "--csv", tmp_path / "c", "--plot", tmp_path / "p"], [1, 1], env={"COLL_REPORT": tmp_path / "report"})).stdout
    assert re.findall(r"^(\d+) +[\d.]+ +[\d.]+ ", text, re.M) == ["8", "64", "512", "3072"]
    assert {row["algorithm"] for row in report_rows(tmp_path / "report")} == set(recipes)

    rows = json.loads((tmp_path / "j").read_text())["results"]
    assert len(rows) == 8
    for row, line in zip(rows, csv.DictReader((tmp_path / "c").read_text().splitlines()), strict=True):
        assert row["iterations"] == 25 and row["algorithm"] == line["algorithm"]
        assert float(line["latency_us"]) == pytest.approx(row["latency_us"], rel=0.01)
        assert 0 < row["min_us"] <= row["avg_us"] <= row["max_us"] and row["p50_us"] <= row["p95_us"] <= row["p99_us"]
    plot = ElementTree.parse(tmp_path / "p")
    assert len(plot.findall(".//{*}circle")) == 8 and set(recipes) <= {label.text for label in plot.findall(".//{*}text")}


def test_osus_flags_give_osus_columns_even_without_counters() -> None:
    result = succeeded(run_native([COLLBENCH, "bcast", "-m", 4, "-i", 7, "-x", 2, "-f", "--osu", "--likwid"], [1, 1]))
    assert re.search(r"# Size +Avg Latency\(us\) +Min Latency\(us\) +Max Latency\(us\) +Iterations", result.stdout)
    assert re.findall(r"^(\d+)(?: +[\d.]+){3} +7 ", result.stdout, re.M) == ["1", "2", "4"]
    assert result.stderr.count("going on without counters") == 1


def test_a_recipe_that_cannot_run_gets_no_figure() -> None:
    result = run_native([COLLBENCH, "allreduce", "-m", "8,", "-i", 1, "-a", "two_level/method=flat"], [1, 1, 2])
    assert "cannot run: the flat method is for one node" in succeeded(result).stdout


@pytest.mark.parametrize(("words", "complaint"), [
    ("alreduce", 'Did you mean "allreduce"?'),
    ("bcast -m 8:4", "-m: expected sizes"),
    ("bcast -a host", "there is no MPI library"),
    ("bcast -a rng", 'Did you mean "ring"?'),
    ("alltoall -m 1G", "needs a buffer of 2G"),
    ("bcast --csv /no/such/folder", "cannot write /no/such/folder"),
])
def test_a_bad_command_line_is_explained_once(words: str, complaint: str) -> None:
    result = run_native([COLLBENCH, *words.split()], [1, 1])
    assert result.returncode == 2 and result.stderr.count(complaint) == 1 and not result.stdout


def test_the_demo_gets_the_same_results_from_libcoll() -> None:
    text = succeeded(run(["env", "TMPDIR=/dev/shm", ROOT / "bench/demo", RELEASE], hosts=1)).stdout
    assert len(re.findall(r"x  same$", text, re.M)) == 5 and "two_level" in text
