"""Each of libcoll's allocations fails in turn, on one rank of a job.

A first run lists the paths by which the rank allocates, and then one job runs for each path.
pytest -s lists the sites.
LIBCOLL_TEST_PATH_DEPTH=6 tells paths apart by that many callers, on every rank, which takes minutes.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.jobs import BUILD, ROOT, Word, run, succeeded
from harness.native import collrun

THOROUGH_DEPTH = int(os.environ.get("LIBCOLL_TEST_PATH_DEPTH", 0))
LIBRARY = ("support", "topology", "transport", "algorithms", "tuning", "runtime", "mpi")
TOOLS = ("algorithms/verifier", "topology/described.c")
ALLOCATION = re.compile(
    r"\b(malloc|calloc|realloc|reallocarray|aligned_alloc|posix_memalign|strn?dup|v?asprintf|fmemopen|open_memstream)\("
)
# By file, and by words in the line.
OUT_OF_REACH = {
    ("runtime/state/plan_cache.c", "decisions = calloc"): "only after many plans, and a team does without it",
    ("tuning/search.c", "contest *opened"): "only after many calls of one kind, and the team then races nothing",
    ("transport/network/markers.c", "added = malloc"): "only after thousands of calls, and the send then waits instead",
    ("runtime/memory.c", "posix_memalign"): "the program's own memory, and it gets NULL",
    ("transport/shared_memory/heap_windows.c", "window *added"): "only for a peer's shared buffer",
    ("runtime/teams/team.c", "preferred"): "only for libcoll's tools",
    ("mpi/calls/fortran_waits.c", "is_long"): "only for Fortran's long lists of requests",
    ("mpi/host/shim.c", "one->packed = malloc"): "only for a message of over 4 MiB with holes",
    ("transport/shared_memory/inbox_shim.c", "early_letter"): "only if a message comes early, which is up to timing",
    ("mpi/gpu/mirror.c", "made = malloc"): "only for buffers on a GPU",
    ("mpi/gpu/mirror.c", "aligned_alloc(CACHE_LINE, made->bytes)"): "only for buffers on a GPU",
    ("mpi/datatypes/probe.c", "places"): "only for constructors that these hosts lack",
    ("transport/network/ucx_short_messages.c", "= malloc"): "only if messages come early or are held, which is up to timing",
}
# Sites that a run reaches or not: whether ranks give a team the same number, whether a message comes early, and
# whether measuring has the budget for a race.
UP_TO_TIMING = "transport->numbers = malloc|early_letter|contest"
KEPT_UNTIL_EXIT = (
    "mpi/communicators/communicator.c: } else if ((record",  # the host may delete their attributes after libcoll's end
    "transport/bootstrap/pmi.c",  # a failed rank leaves its connection open, so that the launcher ends the job
)
EACH_IN_TURN = """
    folder=$1 paths=$2; shift 2
    echo "$paths" | xargs -P 3 -I {} sh -c \\
        'FAIL_PATH={} timeout 100 "$@" >"$0/{}" 2>&1 </dev/null; echo "exit $?" >>"$0/{}"' "$folder" "$@"
"""


@dataclass
class Setup:
    api: str
    settings: Mapping[str, Word]
    files: str = ""  # tries only the sites in files that match
    depth: int = 1
    words: Sequence[Word] = ()
    launcher: Sequence[Word] = tuple(collrun([1, 1, 1]))
    hosts: int = 1


# The pool is so small that it must be extended.
BUSY: Mapping[str, Word] = {"COLL_CHECK": 1, "COLL_POOL": "200K", "COLL_TABLE": ROOT / "tests/releases/0.1.0/builtin.json"}
WATCHED: Mapping[str, Word] = {**BUSY, "COLL_TIMEOUT": 60}
MPIRUN: Sequence[Word] = ("env", "TMPDIR=/dev/shm", "mpirun.openmpi", "--oversubscribe", "--bind-to", "none", "-n", 3)
SETUPS = {
    "native_goes_on": Setup("native", WATCHED),
    "native_stops": Setup("native", {**BUSY, "STOP_AT_FAILURE": 1}, "runtime/.*/(agreement|calls|plan)|passing_array", 2),
    "native_messages": Setup("native", {"COLL_TIMEOUT": 60, "COLL_POOL": 0, "COLL_ALGORITHM": "recursive_doubling"},
                             "execution/"),
    "native_inboxes": Setup("native", {"COLL_TIMEOUT": 60, "COLL_ALGORITHM": "recursive_doubling"}, "inbox_shim"),
    "native_long_plans": Setup("native", {"COLL_TIMEOUT": 60, "COLL_ALGORITHM": "ring"}, "builder",
                               launcher=collrun([1] * 8)),
    "native_combining": Setup("native", {"COLL_TIMEOUT": 60, "COLL_ALGORITHM": "combining"}, "team_graph",
                              launcher=collrun([1, 1, 2]), hosts=2),
    "native_probe": Setup("native", {"COLL_TIMEOUT": 60}, "ucx_probe|ucx_transfers", launcher=collrun([1, 1, 2]), hosts=2),
    "native_tuning": Setup("native", {"COLL_TIMEOUT": 60, "COLL_TUNE": "/dev/shm/app.json"}, "tuned_table|whole_file"),
    "native_measuring": Setup("native", {"COLL_TIMEOUT": 60}, "measuring/|search|side_sums", words=["loop"]),
    "native_services": Setup("native", {}, "callbacks|exact_sum|point_to_point|team_of_ranks|progress/messages", words=["services"]),
    "native_pmix": Setup("native", {}, "pmix.c", launcher=MPIRUN),
    "native_bad_setting": Setup("native", {"COLL_ALGORITHM": "none"}, "agreement"),
    "native_diagnosis": Setup("native", {"COLL_CHECK": 1, "COLL_TIMEOUT": 2}, r"watchdog|control_channel|team_failure|check|signature",
                              words=["go_wrong"]),
    "mpich_goes_on": Setup("mpich", WATCHED, "mpi/|datatypes/|agreement|team_making|plan_cache|passing_array"),
    "mpich_stops": Setup("mpich", {"COLL_TRANSPORT": "host", "COLL_POOL": 0, "STOP_AT_FAILURE": 1},
                         "host/shim|job_start|shorter_blocks"),
}


def program(setup: Setup) -> Path:
    return BUILD / f"tests/short_of_memory_{setup.api}"


def command(setup: Setup) -> list[Word]:
    return [*setup.launcher, program(setup), *setup.words]


def settings(setup: Setup, rank: int, folder: Path) -> dict[str, Word]:
    # The wrapper finds libcoll's leaks, and the hosts have their own.
    return {**setup.settings, "FAIL_RANK": rank, "PATH_DEPTH": THOROUGH_DEPTH or setup.depth,
            "COLL_REPORT": folder / "report.json", "ASAN_OPTIONS": "detect_leaks=0"}


def source_line(file: Path, number: int) -> str:
    return f"{file.relative_to(ROOT)}: {file.read_text().splitlines()[number - 1].strip()} (line {number})"


def sites_of(setup: Setup, paths: Iterable[str]) -> dict[str, str]:
    """The line that allocates, for each path."""
    paths = list(paths)
    calls = "".join(f"{int(path.split(',')[0], 16) - 1:x}\n" for path in paths)
    places = re.findall(r"^(.*):(\d+)", succeeded(run(["addr2line", "-e", program(setup)], stdin=calls)).stdout, re.M)
    return {path: source_line(Path(file).resolve(), int(line)) for path, (file, line) in zip(paths, places, strict=True)}


def survey(setup: Setup, rank: int, folder: Path) -> dict[str, str]:
    job = run(command(setup), hosts=setup.hosts, env=settings(setup, rank, folder))
    sites = sites_of(setup, re.findall(r"^allocates (\S+)", job.stderr, re.M))
    chosen = {path: site for path, site in sites.items() if re.search(setup.files, site.split(":")[0])}
    assert chosen, job.stderr
    return chosen


def complaints(setup: Setup, site: str, log: str) -> list[str]:
    status = int(log.split()[-1])
    leaks = sites_of(setup, set(re.findall(r"^leaked (\S+)", log, re.M))).values()
    was_ended = "ends the job" in log or "out of memory for a communicator" in log or (
        setup.api != "native" and "STOP_AT_FAILURE" in setup.settings)
    found = {
        "nothing was refused": "refused" not in log and not THOROUGH_DEPTH and not re.search(UP_TO_TIMING, site),
        "it hung": status == 124 or "has waited 60 s" in log,
        "it crashed": bool(re.search(r"was killed by SIG|Sanitizer|runtime error", log)),
        "a result was wrong": "wrong result" in log,
        "it failed and gave no reason": status != 0 and not re.search(r"memory|no algorithm|differs", log),
        "a rank did not get through": setup.api != "native" and not was_ended and log.count("is through") != 3,
    }
    return [what for what, holds in found.items() if holds] + [
        f"it leaked {site}" for site in leaks if not site.startswith(KEPT_UNTIL_EXIT) and not was_ended
    ]


def fail_in_turn(setup: Setup, rank: int, folder: Path) -> dict[str, str]:
    """Returns the site of each path that was tried."""
    folder.mkdir()
    sites = survey(setup, rank, folder)
    succeeded(run(["sh", "-c", EACH_IN_TURN, "sh", folder, "\n".join(sites), *command(setup)], hosts=setup.hosts,
                  env=settings(setup, rank, folder)))
    logs = {path: (folder / path).read_text() for path in sites}
    found = [f"{sites[path]}: {bad}\n{log}" for path, log in logs.items() if (bad := complaints(setup, sites[path], log))]
    assert not found, "\n".join([folder.name, *found])
    return sites


def sites_in_the_source() -> set[str]:
    files = [file for folder in LIBRARY for file in (ROOT / folder).rglob("*.[ch]")
             if not str(file.relative_to(ROOT)).startswith(TOOLS)]
    return {source_line(file, number) for file in files
            for number, line in enumerate(file.read_text().splitlines(), 1) if ALLOCATION.search(line)}


def test_a_failed_allocation_at_any_site_gives_a_status_and_nothing_worse(tmp_path: Path) -> None:
    tried = {site for name, setup in SETUPS.items() for rank in range(3 if THOROUGH_DEPTH else 1)
             for site in fail_in_turn(setup, rank, tmp_path / f"{name}.{rank}").values()}
    written = sites_in_the_source()
    excused = {site for site in written for file, words in OUT_OF_REACH if site.startswith(file) and words in site}
    print("Tried:", *sorted(written & tried), "Out of reach:", *sorted(excused), sep="\n")
    assert not written - tried - excused
    assert all(any(site.startswith(file) and words in site for site in written) for file, words in OUT_OF_REACH)
