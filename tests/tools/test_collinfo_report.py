"""collinfo report: saved reports as text, summed up, and as a page."""

import csv
import json
import random
import re
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import pytest
from harness.jobs import BUILD, Result, Word, run, succeeded
from harness.native import run_native

HOSTILE = '<script>alert("x")</script>\x1b[2J&'
FIRST_RELEASE = {
    "format": 1, "program": "old", "ranks": 4, "nodes": 2, "transport": "ucx", "messages": 9, "message_bytes": 72,
    "most_often_last": {"rank": 2, "host": "node2", "calls": 200, "of_calls": 201},
    "calls": [
        {"collective": "allreduce", "max_bytes": 8, "calls": 100, "seconds": 1.0, "waiting_seconds": 0.25,
         "algorithm": "ring", "why": "lowest cost"},
        {"collective": "bcast", "max_bytes": 1024, "calls": 7, "algorithm": "host", "why": "COLL_DISABLE"},
        {"collective": "gatherv", "max_bytes": 0, "calls": 10, "seconds": 3.0, "algorithm": "linear", "why": "lowest cost"}]}


def report(name: str, ranks: int, run_seconds: float, inside: float) -> dict[str, Any]:
    call = {"collective": "alltoall", "form": "nonblocking", "max_bytes": 4096,
            "communicator": {"name": name, "ranks": ranks, "nodes": 1}}
    return {
        "format": 1, "program": name, "ranks": ranks, "nodes": 1, "transport": name, "run_seconds": run_seconds,
        "user": name, "started": name, "job": name, "mpi": name, "libcoll": name, "cores": ranks,
        "io": [{"function": name, "calls": 4, "bytes": 8 << 20, "run_seconds": 2, "bytes_per_second": 3 << 20}],
        "other_seconds": {"point_to_point": 0.5, "requests": 1, "one_sided": 0},
        "collective_seconds": inside, "waiting_seconds": inside / 2, "late_rank": {"rank": 1, "host": name, "seconds": 1},
        "calls": [call | {"bytes": 3000, "calls": 10, "run_seconds": inside, "run_waiting_seconds": inside / 2,
                          "algorithm": name, "why": name, "sites": [{"at": name, "called_from": name, "share": 1}]}],
        "comparison": {"against": "host", "saved_seconds": 1, "uncertainty_seconds": 0.25, "compared_share": 1,
                       "not_compared": {"reduction_seconds": 0, "persistent_seconds": 0},
                       "rival_run_seconds": run_seconds, "rows": [call | {"saved_seconds": 1, "uncertainty_seconds": 0.25}]},
        "by_node": [{"host": name, "ranks": [0, 1], "waiting_seconds": [1, 0], "late_seconds": [0, 1]}]}


def saved(path: Path, document: object) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def collinfo(*words: Word) -> Result:
    return run([BUILD / "bin/collinfo", "report", *words])


def tables(summary: str) -> list[list[list[str]]]:
    """The cells of each paragraph, without its first line."""
    return [[re.split(" {2,}", line) for line in part.splitlines()[1:]] for part in summary.split("\n\n")]


def test_a_report_of_the_first_release_opens_with_its_costliest_rows_first(tmp_path: Path) -> None:
    file = tmp_path / "old.json"
    file.write_bytes(b"\xef\xbb\xbf" + json.dumps(FIRST_RELEASE, indent=1).replace("\n", "\r\n").encode())
    text = succeeded(collinfo(file)).stdout
    assert "old spent 4.00 s in libcoll's collectives" in text and "served 110 of 117" in text
    assert re.findall("gatherv|allreduce|bcast", text) == ["gatherv", "allreduce", "bcast"]
    assert "rank 2 (node2) was most often last" in text


def test_a_new_report_has_the_keys_of_the_first_release(tmp_path: Path) -> None:
    succeeded(run_native([BUILD / "bin/example_pi"], [1, 1], {"COLL_REPORT": tmp_path / "new.json"}))
    new = json.loads((tmp_path / "new.json").read_text())
    assert new["format"] == 1 and new.keys() >= FIRST_RELEASE.keys()
    assert new["calls"][0].keys() >= {"collective", "max_bytes", "calls", "seconds", "waiting_seconds", "algorithm", "why"}
    assert new["most_often_last"].keys() == {"rank", "host", "calls", "of_calls"}
    assert "served 2 of 2 collective calls of example_pi" in succeeded(collinfo(tmp_path / "new.json")).stdout


def test_a_folder_is_summed_up_by_program_and_a_bad_file_loses_no_other(tmp_path: Path) -> None:
    saved(tmp_path / "a.json", report("wrf", 2, 10, 1))
    saved(tmp_path / "may/b.JSON", report("wrf", 8, 10, 6))
    saved(tmp_path / "c.json", FIRST_RELEASE)
    (tmp_path / "cut.json").write_text('{"format": 1, "prog')
    (tmp_path / "notes.txt").write_text("no report")
    result = collinfo(tmp_path)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "cut.json: line 1" in result.stderr
    wrf, old = tables(result.stdout)[0]
    assert wrf == ["wrf", "2", "100 s", "20%", "50%", "50%", "100%", "10% in 2 jobs", "alltoall, 100%"]
    assert old == ["old", "1", "-", "-", "-", "6.2%", "94%", "-", "gatherv, 75%"]


def test_mpi_io_and_other_calls_are_shown_as_text_and_on_a_page(tmp_path: Path) -> None:
    file = saved(tmp_path / "a.json", report("wrf", 2, 10, 1))
    text = succeeded(collinfo(file)).stdout
    succeeded(collinfo("--html", tmp_path / "page.html", file))
    for shown in (text, Page(tmp_path / "page.html").text):
        assert "20% of the run in MPI-IO (2.00 s), which read and wrote 8 MiB" in shown
        assert "15% of the run in other MPI calls (1.50 s): point-to-point 500 ms, waits and tests 1.00 s" in shown
        assert re.search("2.00 s *20% *4 *2 MiB *8 MiB *3 MiB/s *wrf", shown) and "one-sided" not in shown


def job(program: str, user: str, day: int, cores: int, hours: float, *, compared: bool = False) -> dict[str, Any]:
    """A compared job would take 1.25 times as long with the MPI alone, and 0.75 times with libcoll alone."""
    seconds = 3600 * hours
    document: dict[str, Any] = report(program, 2, seconds, seconds / 2) | {"user": user, "cores": cores, "started": f"2025-03-{day:02}T10:00:00Z"}
    comparison = document.pop("comparison") | {"saved_seconds": seconds / 2, "uncertainty_seconds": seconds / 20,
                                               "rival_run_seconds": 1.25 * seconds}
    return document | ({"comparison": comparison} if compared else {})


def reproducible_job() -> dict[str, Any]:
    document = job("wrf", "cy", 9, 1, 1, compared=True)
    document["comparison"] |= {"saved_seconds": -108, "rival_run_seconds": 3546, "not_compared": {"reduction_seconds": 1440}}
    return document


def test_core_hours_are_totalled_by_program_and_by_user(tmp_path: Path) -> None:
    for i, document in enumerate([job("wrf", "ann", 5, 100, 2, compared=True), job("wrf", "bob", 20, 30, 10),
                                  job("cp2k", "ann", 1, 10, 1), reproducible_job(), FIRST_RELEASE]):
        saved(tmp_path / f"{i}.json", document)
    text = succeeded(collinfo(tmp_path)).stdout
    times, _, programs, users = tables(text)
    # Ann's job saved a quarter of its 200 core-hours. With libcoll alone it would use 150 and save 100,
    # so Bob's 300 are taken to have saved 200. Each saving is uncertain by a tenth.
    total = ["(all)", "5", "1, and 1 in part", "511", "50.0", "200", "250", "25.0"]
    assert programs == [["wrf", "3", "1, and 1 in part", "501", "50.0", "200", "250", "25.0"],
                        ["cp2k", "1", "0", "10.0", *"----"], ["old", "1", "0", *"-----"], total]
    assert users == [["bob", "1", "0", "300", "-", "200", "200", "20.0"], ["ann", "2", "1", "210", "50.0", "-", "50.0", "5.00"],
                     ["cy", "1", "0, and 1 in part", "1.00", *"----"], ["(unknown)", "1", "0", *"-----"], total]
    assert "from 2025-03-01 to 2025-03-20" in text and "40% in 1 job" in times[0]
    succeeded(collinfo("--html", tmp_path / "page.html", tmp_path))
    assert all("".join(row) in Page(tmp_path / "page.html").text for row in programs + users)


def test_the_csv_has_a_line_for_each_job_in_which_names_stay_text(tmp_path: Path) -> None:
    saved(tmp_path / "a.json", job('=cmd("a,b")\n', " @ann", 5, 100, 2, compared=True))
    saved(tmp_path / "b.json", FIRST_RELEASE)
    new, old = csv.DictReader(succeeded(collinfo("--csv", tmp_path)).stdout.splitlines())
    assert (new["program"], new["user"], new["started"]) == ('\'=cmd("a,b")?', "' @ann", "2025-03-05T10:00:00Z")
    assert [new[key] for key in ("cores", "run_seconds", "io_seconds", "core_hours", "saved_core_hours")] == ["100", "7200", "2", "200", "50"]
    assert [old[key] for key in ("file", "user", "cores", "core_hours", "saved_core_hours")] == ["b.json", "", "4", "", ""]
    assert "cannot be combined" in collinfo("--csv", "--summary", tmp_path).stderr


def test_the_hosts_turns_in_a_comparison_are_no_calls_that_libcoll_failed_to_serve(tmp_path: Path) -> None:
    document = report("wrf", 2, 10, 1)
    document["calls"].append(document["calls"][0] | {"algorithm": "host", "why": "its turn in COLL_COMPARE"})
    file = saved(tmp_path / "a.json", document)
    assert "served 10 of 20 collective calls of wrf, and gave the other 10 to the MPI library on purpose" in collinfo(file).stdout
    assert tables(collinfo("--summary", file).stdout)[0][0][6] == "100%"


def test_a_verdict_begins_with_what_was_not_compared(tmp_path: Path) -> None:
    text = succeeded(collinfo(saved(tmp_path / "a.json", reproducible_job()))).stdout
    assert "keeps with libcoll, took 40% of the run, and were not compared. In the other calls, libcoll loses 108 s" in text


class Page(HTMLParser):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.attributes: set[str] = set()
        self.text = ""
        self.feed(file.read_text())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data: str) -> None:
        self.text += data


def test_a_users_names_stay_text_in_a_page_and_on_a_terminal(tmp_path: Path) -> None:
    files = [saved(tmp_path / f"<i>{i}.json", report(HOSTILE, 2, 10, 4)) for i in range(2)]
    succeeded(collinfo("--html", tmp_path / "page.html", *files))
    page = Page(tmp_path / "page.html")
    assert not {"script", "i"} & set(page.tags) and not {"src", "href"} & page.attributes
    assert HOSTILE.replace("\x1b", "?") in page.text and "\x1b" not in page.text
    assert page.text.count("Time by collective and size") == page.text.count("Waiting by rank and node") == 2
    assert "rank 1 waited 0 s, and kept another waiting for 1.00 s" in page.text
    text = succeeded(collinfo(*files)).stdout
    assert "\x1b" not in text and "saves 1.00 s +/- 250 ms, or 10% +/- 2.5%" in text


def test_a_page_never_overwrites_a_report(tmp_path: Path) -> None:
    first, second = (saved(tmp_path / name, FIRST_RELEASE) for name in ("a.json", "b.json"))
    result = collinfo("--html", first, second)
    assert result.returncode == 1 and "would overwrite a report" in result.stderr
    assert json.loads(first.read_text()) == FIRST_RELEASE


@pytest.mark.parametrize(("document", "complaint"), [
    ({"format": 2}, "it has format 2"), ({"format": 1, "rules": []}, "no report of libcoll's"), ([], "no report")])
def test_what_is_no_report_is_refused_with_the_cause(document: object, complaint: str, tmp_path: Path) -> None:
    result = collinfo(saved(tmp_path / "x.json", document))
    assert result.returncode == 1 and complaint in result.stderr and not result.stdout


def test_a_report_past_the_limit_is_refused() -> None:
    assert "at most 64 MiB" in collinfo("/dev/zero").stderr


def test_no_value_in_any_place_crashes_it(tmp_path: Path) -> None:
    draw = random.Random(1)
    odd: list[object] = [None, -1, 0, 2**63 - 1, 2**31 - 1, 1e300, -1e300, "", "é" * 500, [], {}]

    def spoil(value: object) -> object:
        if draw.random() < 0.03:
            return draw.choice(odd)
        if isinstance(value, dict):
            return {key: spoil(each) for key, each in value.items()}
        return [spoil(each) for each in value] if isinstance(value, list) else value

    files = [saved(tmp_path / f"{i}.json", spoil(report("x", 2, 10, 4))) for i in range(600)]
    results = [collinfo(*files), collinfo("--csv", *files)] + [collinfo("--html", tmp_path / "page", *files[i:i + 20]) for i in range(0, 600, 20)]
    assert all(result.returncode == 1 and "Sanitizer" not in result.stderr and "runtime error" not in result.stderr
               for result in results)
    assert results[0].stdout.count("served") > 100
