#!/usr/bin/python3
"""Runs MPI programs that do other things besides collectives, with and without libcoll preloaded.

Each ratio is libcoll's median over the bare host's. The noise beside it is the range of the bare
host's own runs over their median. The status is 1 if a ratio exceeds 1.2 by more than its noise,
or if a job fails only with libcoll.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent / "race"))

from race import HOSTS, LAYOUTS, ROOT, Layout, build_program, launch

LIMIT = 1.2


class JobFailed(Exception):
    pass


@dataclass(frozen=True)
class Sample:
    step_us: float
    peak_mib: float


@dataclass(frozen=True)
class Comparison:
    bare: list[float]
    preloaded: list[float]

    @property
    def ratio(self) -> float:
        return median(self.preloaded) / median(self.bare)

    @property
    def noise(self) -> float:
        return (max(self.bare) - min(self.bare)) / median(self.bare)

    @property
    def is_worse(self) -> bool:
        return self.ratio > LIMIT + self.noise

    def __str__(self) -> str:
        return f"{median(self.bare):12.1f}{median(self.preloaded):12.1f}{self.ratio:8.2f}{self.noise:7.2f}"


def build(host: str) -> Path:
    return build_program(host, "bystander", sorted(HERE.glob("*.[ch]")))


def library_in(folder: Path) -> Path:
    return folder.resolve() / "libcoll_mpi.so"


def run_job(host: str, layout: Layout, program: str, preloaded: bool, args: argparse.Namespace) -> Sample:
    preload = library_in(args.libraries) if preloaded else None
    command = [*launch(host, layout, preload), str(build(host)), program, str(args.seconds)]
    if host == "ompi4":  # Debian turns off the only component that has windows over TCP
        command = ["env", "OMPI_MCA_osc=^ucx", *command]
    with tempfile.TemporaryDirectory() as folder:
        try:
            job = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                                 text=True, errors="replace", timeout=args.timeout, check=False)
        except subprocess.TimeoutExpired as late:
            raise JobFailed(f"timed out after {args.timeout:g} s") from late
    found = re.search(rf"^ranks {layout.nodes * layout.per_node} step_us (\S+) peak_kib (\d+)$", job.stdout, re.M)
    # Without libcoll in effect, the host would only be compared with itself.
    unused = "cannot be preloaded" in job.stderr or "keeps its collectives" in job.stderr
    if job.returncode or unused or not found:
        if args.verbose:
            print(" ".join(command), job.stdout, job.stderr, sep="\n", file=sys.stderr)
        said = next((line for line in job.stderr.splitlines() if re.search(r"\w", line)), "no message")
        raise JobFailed(f"failed with status {job.returncode}: {said[:160]}")
    return Sample(float(found[1]), int(found[2]) / 1024)


def compare(host: str, layout: Layout, program: str, args: argparse.Namespace) -> tuple[str, str]:
    """Returns the outcome, and the rest of the program's line."""
    samples: dict[bool, list[Sample]] = {False: [], True: []}
    for round_number in range(args.rounds):
        # The sides take turns to go first. The bare host opens, so that its faults are not libcoll's.
        for preloaded in (round_number % 2 == 1, round_number % 2 == 0):
            try:
                samples[preloaded].append(run_job(host, layout, program, preloaded, args))
            except JobFailed as failure:
                return ("failed", f"  WITH LIBCOLL {failure}") if preloaded else (
                    "not measured", f"  the bare host {failure}")
    time = Comparison(*([sample.step_us for sample in side] for side in samples.values()))
    memory = Comparison(*([sample.peak_mib for sample in side] for side in samples.values()))
    marks = "  SLOWER" * time.is_worse + "  LARGER" * memory.is_worse
    return "worse" if marks else "no worse", f"{time}{memory}{marks}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--libraries", type=Path, default=ROOT / "build/lib",
        help="folder of libcoll_mpi.so (default: build/lib)")
    add("--hosts", default=",".join(HOSTS), help="default: %(default)s")
    add("--layouts", default=",".join(LAYOUTS), help="default: %(default)s")
    add("--spinning", action="store_true", help="run crowded layouts under hosts that never yield, too")
    add("--only", default="*", help="programs, such as late_peer,pending_*/recv,*/barrier (default: all)")
    add("--list", action="store_true", help="print the programs' names")
    add("--rounds", type=int, default=3, help="jobs on each side (default: %(default)s)")
    add("--seconds", type=float, default=0.2, help="for which a job repeats its step (default: %(default)s)")
    add("--timeout", type=float, default=60, help="seconds for one job (default: %(default)s)")
    add("--verbose", action="store_true", help="print the command and output of a job that fails")
    args = parser.parse_args()
    args.hosts, args.layouts = args.hosts.split(","), args.layouts.split(",")
    for what, given, known in ("host", args.hosts, list(HOSTS)), ("layout", args.layouts, list(LAYOUTS)):
        for name in given:
            if name not in known:
                parser.error(f"no {what} {name}; there are {', '.join(known)}")
    if min(args.rounds, args.seconds, args.timeout) <= 0:
        parser.error("--rounds, --seconds and --timeout must be above 0")
    if not args.list and not library_in(args.libraries).exists():
        parser.error(f"{library_in(args.libraries)} is missing")

    names = subprocess.run([build(args.hosts[0])], stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    chosen: list[str] = []
    for pattern in args.only.split(","):
        matches = [name for name in names if fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")]
        if not matches:
            parser.error(f"no program matches {pattern}; --list prints them")
        chosen += matches
    args.programs = list(dict.fromkeys(chosen))
    return args


def main() -> int:
    args = parse_arguments()
    if args.list:
        print(*args.programs, sep="\n")
        return 0
    outcomes: Counter[str] = Counter()
    for title in args.layouts:
        layout = LAYOUTS[title]
        for host in args.hosts:
            print(f"\n{title} under {host}: {layout.nodes} node(s) x {layout.per_node} ranks")
            if layout.crowded and not HOSTS[host].yields and not args.spinning:
                print("left out, as this host never yields a core; --spinning runs it")
                continue
            print(f"{'program':30}" + "".join(
                f"{'host ' + unit:>12}{'libcoll ' + unit:>12}{'ratio':>8}{'noise':>7}" for unit in ("us", "MiB")))
            for program in args.programs:
                outcome, text = compare(host, layout, program, args)
                outcomes[outcome] += 1
                print(f"{program:30}{text}", flush=True)
    print("\n" + (", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()) or "nothing was run"))
    return int(outcomes["worse"] + outcomes["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
