"""collinfo report: saved reports as text, summed up, and as a page."""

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
        "collective_seconds": inside, "waiting_seconds": inside / 2, "late_rank": {"rank": 1, "host": name, "seconds": 1},
        "calls": [call | {"bytes": 3000, "calls": 10, "run_seconds": inside, "run_waiting_seconds": inside / 2,
                          "algorithm": name, "why": name, "sites": [{"at": name, "called_from": name, "share": 1}]}],
        "comparison": {"against": "host", "saved_seconds": 1, "uncertainty_seconds": 0.25, "compared_share": 1,
                       "rival_run_seconds": run_seconds, "rows": [call | {"saved_seconds": 1, "uncertainty_seconds": 0.25}]},
        "by_node": [{"host": name, "ranks": [0, 1], "waiting_seconds": [1, 0], "late_seconds": [0, 1]}]}


def saved(path: Path, document: object) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def collinfo(*words: Word) -> Result:
    return run([BUILD / "bin/collinfo", "report", *words])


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
    _, wrf, old = (re.split(" {2,}", line) for line in result.stdout.splitlines())
    assert wrf == ["wrf", "2", "100 s", "50%", "50%", "100%", "10% in 2 jobs", "alltoall, 100%"]
    assert old == ["old", "1", "-", "-", "6.2%", "94%", "-", "gatherv, 75%"]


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
    results = [collinfo(*files)] + [collinfo("--html", tmp_path / "page", *files[i:i + 20]) for i in range(0, 600, 20)]
    assert all(result.returncode == 1 and "Sanitizer" not in result.stderr and "runtime error" not in result.stderr
               for result in results)
    assert results[0].stdout.count("served") > 100
