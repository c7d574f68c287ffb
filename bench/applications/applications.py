#!/usr/bin/python3
"""Times whole jobs of five applications from Debian under its Open MPI, with and without libcoll.

The two sides take turns to go first. A ratio is libcoll's wall time over the host's, start included:
the geometric mean of the pairs, with its 95% confidence interval. The status is 1 if an answer
differs, or if a whole interval lies above 1. It runs further pairs until the interval is as narrow as
--within asks, which on a noisy machine takes many.

With --profile it holds COLL_COMPARE against such pairs instead, and times COLL_REPORT and COLL_TUNE.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median, stdev

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parent / "race"))

from race import LAYOUTS, PEERS, ROOT, Layout, launch, layout_of, libraries_in

PACKAGES = "quantum-espresso quantum-espresso-data python3-petsc4py libfftw3-dev libfftw3-mpi-dev python3-mpi4py-fft lammps"
WAVES = PEERS / "waves"
# Debian's petsc4py finds itself only where PETSc's development package is installed too.
PETSC = next(Path("/usr/lib/petscdir").glob("*/*-real"), "")
# Student's t for 95%, from 1 degree of freedom on. More pairs take the last.
STUDENT = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14]


@dataclass(frozen=True)
class Application:
    command: list[str | Path]
    steps: int = 0  # the last argument; a crowded layout takes a third
    answer: str = r"^answer (\S+)"
    tolerance: float = 1e-9  # sums may round differently


APPLICATIONS = {
    "espresso": Application(["pw.x", "-in", HERE / "silicon.in"], answer=r"^! +total energy += +(\S+)", tolerance=1e-8),
    "petsc": Application([f"PETSC_DIR={PETSC}", "/usr/bin/python3", HERE / "poisson.py"], 2400),
    "fftw": Application([WAVES], 4500),
    "mpi4py-fft": Application(["/usr/bin/python3", HERE / "spectral.py"], 750),
    # Trajectories part with time, so this takes the energy of step 100.
    "lammps": Application(["lmp", "-in", HERE / "salt.lammps", "-log", "none", "-var", "steps"], 1500,
                          answer=r"^ +100 +\S+ +\S+ +(\S+)", tolerance=1e-8),
}


def run_job(application: Application, layout: Layout, preload: str | None, *settings: str) -> tuple[float, float]:
    """Returns the seconds and the answer."""
    steps = [application.steps // (3 if layout.crowded else 1)] if application.steps else []
    command = [*launch("ompi4", layout, preload), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", *settings,
               *map(str, [*application.command, *steps])]
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        job = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                             timeout=300, check=False)
        took = time.monotonic() - start
    found = re.search(application.answer, job.stdout, re.M)
    # Without libcoll in effect, the host would only be compared with itself.
    if job.returncode or not found or re.search("cannot be preloaded|keeps its collectives", job.stderr):
        sys.exit(f"{' '.join(command)}\n{job.stdout[-1000:]}{job.stderr[-1000:]}The job failed. It needs: {PACKAGES}")
    return took, float(found[1])


def interval(values: list[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% confidence interval."""
    return fmean(values), STUDENT[min(len(values) - 2, len(STUDENT) - 1)] * stdev(values) / math.sqrt(len(values))


def compare(name: str, layout: Layout, library: str, args: argparse.Namespace) -> bool:
    """Prints a line, and returns whether libcoll passes."""
    application = APPLICATIONS[name]
    runs: list[dict[str | None, tuple[float, float]]] = []
    middle, margin = 0.0, math.inf
    while len(runs) < args.pairs or (margin > args.within / 100 and len(runs) < args.most_pairs):
        sides = (None, library)[:: -1 if len(runs) % 2 else 1]
        runs.append({preload: run_job(application, layout, preload) for preload in sides})
        if len(runs) > 1:
            middle, margin = interval([math.log(run[library][0] / run[None][0]) for run in runs])
    low, mean, high = (math.exp(middle + shift) for shift in (-margin, 0, margin))
    agrees = all(math.isclose(run[library][1], run[None][1], rel_tol=application.tolerance) for run in runs)
    print(f"{name:12}{median(run[None][0] for run in runs):8.2f}{mean:8.2f}  {low:.2f} to {high:.2f}{len(runs):7}"
          + "  SLOWER" * (low > 1) + "  ANOTHER ANSWER" * (not agrees), flush=True)
    return agrees and low <= 1


def check_profile(name: str, layout: Layout, library: str, args: argparse.Namespace) -> bool:
    """Prints a line, and returns whether the estimates of single runs agree with the pairs."""
    times: dict[str, list[float]] = {"host": [], "libcoll": [], "compare": [], "report": [], "tune": []}
    estimates = []
    for pair in range(args.pairs):
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "compared.json")
            settings = {"compare": ["COLL_COMPARE=1", f"COLL_REPORT={report}"], "report": ["COLL_REPORT=report.json"],
                        "tune": ["COLL_TUNE=app.json"]}
            for side in list(times)[:: -1 if pair % 2 else 1]:
                preload = None if side == "host" else library
                times[side].append(run_job(APPLICATIONS[name], layout, preload, *settings.get(side, []))[0])
            estimates.append(json.loads(report.read_text())["comparison"])
    saved, doubt = interval([host - own for host, own in zip(times["host"], times["libcoll"])])
    estimate, spread = interval([one["saved_seconds"] for one in estimates])
    stated = fmean(one["uncertainty_seconds"] for one in estimates)
    costs = [interval([100 * (slow / own - 1) for slow, own in zip(times[side], times["libcoll"])])
             for side in ("report", "tune")]
    agrees = abs(saved - estimate) <= math.hypot(doubt, spread)
    print(f"{name:12}{median(times['host']):8.2f}{saved:8.2f} +/-{doubt:5.2f}{estimate:8.2f} +/-{stated:5.2f}"
          + "".join(f"{cost:7.1f}% +/-{margin:4.1f}" for cost, margin in costs) + "  DISAGREE" * (not agrees), flush=True)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--libraries", type=Path, default=ROOT / "build/lib", help="folder of libcoll_mpi.so (default: build/lib)")
    add("--layouts", nargs="+", default=list(LAYOUTS), help="names, or NODESxRANKS (default: %(default)s)")
    add("--only", nargs="+", choices=APPLICATIONS, default=list(APPLICATIONS))
    add("--pairs", type=int, default=6, help="at the least (default: %(default)s)")
    add("--within", type=float, default=3, metavar="PERCENT", help="half the interval's width (default: %(default)s)")
    add("--most-pairs", type=int, default=60, help="default: %(default)s")
    add("--heap", action="store_true", help="also preload libcoll_heap.so")
    add("--profile", action="store_true")
    args = parser.parse_args()
    library = libraries_in(args.libraries, args.heap)
    if args.pairs < 2:
        parser.error("an interval takes 2 pairs or more")
    if "fftw" in args.only:
        PEERS.mkdir(parents=True, exist_ok=True)
        if subprocess.run(["mpicc.openmpi", "-O2", HERE / "waves.c", "-lfftw3_mpi", "-lfftw3", "-o", WAVES],
                          check=False).returncode:
            sys.exit(f"It needs: {PACKAGES}")
    passed = []
    for title in args.layouts:
        layout = LAYOUTS.get(title) or layout_of(title)
        columns = (f"{'saved in pairs':>17}{'one run says':>17}{'COLL_REPORT':>16}{'COLL_TUNE':>16}" if args.profile
                   else f"{'ratio':>8}  95% interval  pairs")
        print(f"\n{title:12}{'host s':>8}{columns}")
        passed += [(check_profile if args.profile else compare)(name, layout, library, args) for name in args.only]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
