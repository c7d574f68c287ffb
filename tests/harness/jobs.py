"""Starts jobs for the tests: always inside test hosts, and always with a time limit."""

import os
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Most tests run the sanitized build. The plain one is for programs that cannot load a sanitizer.
BUILD = Path(os.environ.get("LIBCOLL_TEST_BUILD", ROOT / "build/sanitized"))
RELEASE = Path(os.environ.get("LIBCOLL_TEST_RELEASE", ROOT / "build"))
# MPIs from conda-forge, which ./dev installs if it finds micromamba.
MPICH_5, OPEN_MPI_5 = RELEASE / "peers/mpich5", RELEASE / "peers/ompi5"
MADE_UP_NETWORK = BUILD / "tests/made_up_network.so"
HOSTS = ROOT / "tests/harness/hosts"
RSH = "/run/hosts/rsh"
# Only there to end a hang: no test is about speed.
PATIENCE_SECONDS = int(os.environ.get("LIBCOLL_TEST_SECONDS", "300"))

Word = str | int | Path
Result = subprocess.CompletedProcess[str]


# Takes the command, the number of hosts, the environment, the input and the folder.
Machine = Callable[[list[str], int, dict[str, str], str, Path], Result]
other_machines: list[Machine] = []


@contextmanager
def diverted(machine: Machine) -> Iterator[None]:
    """Meanwhile, whatever needs test hosts runs there."""
    other_machines.append(machine)
    try:
        yield
    finally:
        other_machines.pop()


def environment(extra: Mapping[str, Word] | None = None) -> dict[str, str]:
    """The caller's environment without its own libcoll settings, and with these."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("COLL_")}
    kept |= {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }
    return kept | {name: str(value) for name, value in (extra or {}).items()}


def run(
    command: Sequence[Word],
    *,
    hosts: int = 0,
    env: Mapping[str, Word] | None = None,
    stdin: str = "",
    cwd: Path | None = None,
) -> Result:
    """Runs a command, on node1 of so many test hosts. Whatever uses UCX or an MPI needs one."""
    if hosts and other_machines:
        return other_machines[-1]([str(word) for word in command], hosts, environment(env), stdin, cwd or ROOT)
    words = [str(word) for word in ([HOSTS, hosts, *command] if hosts else command)]
    return subprocess.run(words, env=environment(env), input=stdin, cwd=cwd, text=True,
                          errors="replace", capture_output=True, timeout=PATIENCE_SECONDS, check=False)


def succeeded(result: Result) -> Result:
    assert result.returncode == 0, f"{result.args}\n{result.stdout[-4000:]}\n{result.stderr[-8000:]}"
    return result
