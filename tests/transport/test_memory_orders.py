"""The orders in transport/shared_memory are enough under C11, and so on Arm, and each one is needed."""

import re
from pathlib import Path

import pytest
from harness.jobs import ROOT, Result, run, succeeded

FOLDER = "transport/shared_memory"
SOURCES = {name: (ROOT / FOLDER / name).read_text() for name in ("frames.h", "inbox.h", "leases.c", "team_memory.c", "spill.c")}
UNCHANGED = [ROOT / name for name in (f"{FOLDER}/allocator.c", f"{FOLDER}/pool.c", f"{FOLDER}/shortage.c",
                                      "support/system/futex.c", "support/status.c")]
WEAKENINGS = {
    r"memory_order_(acquire|release|acq_rel|seq_cst)": "memory_order_relaxed",
}
# By file and line: the sources with one order weakened.
WEAKENED = {
    f"{name}:{len(text[: found.end()].splitlines())}":
        SOURCES | {name: text[: found.start()] + found.expand(weaker) + text[found.end() :]}
    for name, text in SOURCES.items()
    for order, weaker in WEAKENINGS.items()
    for found in re.finditer(order, text)
}


def run_on_threads(sources: dict[str, str], folder: Path) -> Result:
    (folder / FOLDER).mkdir(parents=True)
    for name, text in sources.items():
        (folder / FOLDER / name).write_text(text)
    succeeded(run(["gcc", "-fsanitize=thread", "-D_GNU_SOURCE", "-I.", f"-I{ROOT}", f"-I{ROOT}/include",
                   Path(__file__).with_name("frames_on_threads.c"), *(f"{FOLDER}/{name}" for name in sources if name.endswith(".c")),
                   *UNCHANGED, "-lnuma"], cwd=folder))
    # ThreadSanitizer cannot start where a kernel spreads addresses widely.
    return run(["setarch", "-R", "./a.out"], cwd=folder, env={"TSAN_OPTIONS": "halt_on_error=1 symbolize=0 atexit_sleep_ms=0"})


def test_the_protocol_has_no_data_race(tmp_path: Path) -> None:
    succeeded(run_on_threads(SOURCES, tmp_path))


@pytest.mark.parametrize("place", WEAKENED)
def test_a_weaker_order_gives_a_data_race(place: str, tmp_path: Path) -> None:
    assert "ThreadSanitizer: data race" in run_on_threads(WEAKENED[place], tmp_path).stderr
