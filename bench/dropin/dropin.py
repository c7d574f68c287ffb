#!/usr/bin/env python3
"""Measures what preloading libcoll costs, and what it does to HPCC and LAMMPS, in paired runs."""

import argparse
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
LAUNCHERS = {"openmpi": "mpirun.openmpi --oversubscribe", "mpich": "mpiexec.mpich -bind-to core"}


@dataclass(frozen=True)
class Bench:
    build: Path
    abi: str
    launcher: str
    pairs: int

    def run(self, preloaded: bool, ranks: int, *command: str | Path, cwd: str | None = None) -> str:
        preload = self.build / f"lib/libcoll_{self.abi}.so" if preloaded else ""
        words = [*shlex.split(self.launcher), "-n", str(ranks), "env", f"LD_PRELOAD={preload}", *command]
        return subprocess.run(words, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True, timeout=600).stdout

    def paired(self, measure: Callable[[bool], dict[str, float]]) -> dict[str, list[tuple[float, float]]]:
        """Each figure's (host, libcoll) pairs. The two take turns to go first."""
        runs = [{preloaded: measure(preloaded) for preloaded in (pair % 2 == 0, pair % 2 == 1)}
                for pair in range(self.pairs)]
        return {name: [(run[False][name], run[True][name]) for run in runs] for name in runs[0][False]}

    def figures(self, preloaded: bool, *arguments: str) -> dict[str, float]:
        output = self.run(preloaded, 2, self.build / f"bench/dropin_costs_{self.abi}", *arguments)
        return {name: float(value) for name, value in map(str.split, output.splitlines())}

    def seconds(self, preloaded: bool) -> dict[str, float]:
        """Whole jobs of 4 ranks, start included."""
        commands: dict[str, list[str | Path]] = {
            "HPCC": ["hpcc"], "LAMMPS": ["lmp", "-in", HERE / "salt.lammps", "-log", "none"]}
        took = {}
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy(HERE / "hpccinf.txt", folder)
                start = time.monotonic()
                self.run(preloaded, 4, "OPENBLAS_NUM_THREADS=1", *command, cwd=folder)
                took[name] = time.monotonic() - start
        return took


def show_costs(bench: Bench) -> None:
    added = {name: median(ours - host for host, ours in pairs)
             for name, pairs in bench.paired(lambda preloaded: bench.figures(preloaded, "start")).items()}
    ratios = bench.figures(True)
    print(f"added to MPI_Init                     {added['init_ms']:6.1f} ms")
    print(f"added resident memory a rank          {added['resident_mib']:6.1f} MiB")
    print(f"dup, allreduce and free               {ratios['communicator']:6.3f} x the host's time")
    print(f"ping-pong through the wrapped waits   {ratios['latency']:6.3f} x the host's time")


def show_applications(bench: Bench) -> None:
    for name, pairs in bench.paired(bench.seconds).items():
        ratios = sorted(ours / host for host, ours in pairs)
        print(f"{name:8}{median(ratios):.3f} x the host's {median(host for host, _ in pairs):.2f} s"
              f" (pairs from {ratios[0]:.3f} to {ratios[-1]:.3f})")


def main() -> None:
    parts = {"costs": show_costs, "applications": show_applications}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--abi", choices=LAUNCHERS, default="openmpi", help="Debian's applications need openmpi")
    parser.add_argument("--launcher", help="the command that starts a job, without -n")
    parser.add_argument("--pairs", type=int, default=3)
    args = parser.parse_args()
    parts[args.part](Bench(args.build.resolve(), args.abi, args.launcher or LAUNCHERS[args.abi], args.pairs))


if __name__ == "__main__":
    main()
