"""A folder uses only those below it, and no files depend on each other in a circle.

A file depends on those that it includes, and on those that define the symbols its object needs.
x.c and x.h count as one file, which is called x here.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from harness.jobs import BUILD, ROOT, run, succeeded

# From the top down. The files that lie directly in a folder come above its subfolders.
ORDER = {
    "": ["bench", "tools", "mpi", "runtime", "tuning", "algorithms", "transport", "topology", "heap", "support"],
    "tools": ["collrun", "collinfo", "collbench", "colltune", "doctor", "measure", "common"],
    "tools/collrun": ["branches", "ranks", "control", "planning", "process", "base"],
    "mpi": ["preload", "calls", "requests", "gpu", "communicators", "datatypes", "host", "abi"],
    "runtime": ["shared_library", "job", "teams", "profile", "report", "measuring", "diagnosis", "calls", "waiting",
                "progress", "planning", "state", "execution", "datatypes", "kernels"],
    "runtime/profile": ["writing", "recording"],
}

Uses = set[tuple[str, str]]


def name_of(file: Path) -> str:
    return str(file.relative_to(ROOT).with_suffix(""))


@cache
def sources() -> list[Path]:
    return [file for folder in ORDER[""] for file in (ROOT / folder).rglob("*.[ch]")]


@cache
def includes() -> Uses:
    return {(name_of(file), name_of(header.resolve()))
            for file in sources()
            for path in re.findall(r'^#\s*include "(.+\.h)"', file.read_text(), re.M)
            for header in (ROOT / path, file.parent / path) if header.exists()}


def objects() -> dict[str, str]:
    """The file that each object was built from. bench/ has programs that are not always built."""
    wanted = {file for file in sources() if not file.is_relative_to(ROOT / "bench")}
    return {os.path.join(entry["directory"], re.findall(r" -o (\S+)", entry["command"])[0]): name_of(source)
            for entry in json.loads((BUILD / "compile_commands.json").read_text())
            if (source := Path(entry["file"]).resolve()) in wanted}


@cache
def calls() -> Uses:
    built = objects()
    needs: Uses = set()
    definers: dict[str, set[str]] = defaultdict(set)
    symbols = succeeded(run(["nm", "--portability", "--print-file-name", "--extern-only", *built])).stdout
    for file, symbol, kind in re.findall(r"^(.+): (\S+) (\S)", symbols, re.M):
        if kind in "Uvw":
            needs.add((built[file], symbol))
        elif not built[file].startswith("heap/preload/"):  # which stands in for libc's malloc
            definers[symbol].add(built[file])

    def nearest(user: str, files: set[str]) -> list[str]:
        """Separate programs may define the same name."""
        shared = {file: len(os.path.commonpath([user, file])) for file in files}
        return [file for file in files if shared[file] == max(shared.values())]

    return {(user, file) for user, symbol in needs for file in nearest(user, definers[symbol])}


def goes_upwards(user: str, used: str) -> bool:
    folder = os.path.commonpath([os.path.dirname(user), os.path.dirname(used)])
    if folder not in ORDER:
        return False

    def depth(file: str) -> int:
        first, *rest = Path(file).relative_to(folder).parts
        return ORDER[folder].index(first) if rest else -1

    return depth(used) < depth(user)


def circles(uses: Iterable[tuple[str, str]]) -> list[str]:
    """Lists circles until none is left, taking out each one's last use once it is listed."""
    used_by: dict[str, list[str]] = defaultdict(list)
    for user, used in sorted(uses):
        if used != user:
            used_by[user].append(used)
    found: list[str] = []
    while True:
        try:
            TopologicalSorter(used_by).prepare()
            return found
        except CycleError as error:
            circle = error.args[1][::-1]
            found.append(" -> ".join(circle))
            used_by[circle[-2]].remove(circle[-1])


def test_every_subfolder_has_its_place_in_the_order() -> None:
    for folder in filter(None, ORDER):
        inside = [file.relative_to(ROOT / folder).parts for file in sources() if file.is_relative_to(ROOT / folder)]
        assert {parts[0] for parts in inside if len(parts) > 1} == set(ORDER[folder])


def test_a_folder_uses_only_those_below_it() -> None:
    found = sorted(f"{user} -> {used}" for user, used in includes() | calls() if goes_upwards(user, used))
    assert not found, "\n".join(found)


def test_no_files_depend_on_each_other_in_a_circle() -> None:
    found = circles(includes() | calls())
    assert not found, "\n".join(found)


def test_a_call_is_seen_though_another_files_header_declares_it() -> None:
    assert ("mpi/start", "mpi/calls/waits") in calls() - includes()


def test_a_made_up_circle_is_found() -> None:
    assert circles([("a", "a"), ("a", "b"), ("b", "c"), ("c", "b"), ("c", "d")]) == ["b -> c -> b"]


def test_made_up_uses_against_the_order_are_found() -> None:
    for upper, lower in [("mpi/calls/a", "support/b"), ("mpi/calls/a", "mpi/host/b"), ("mpi/a", "mpi/preload/b"),
                         ("tools/collrun/ranks/a", "tools/collrun/base/b")]:
        assert goes_upwards(lower, upper) and not goes_upwards(upper, lower)
