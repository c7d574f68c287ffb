#!/usr/bin/env python3
"""Measures what preloading libcoll costs, in paired runs."""

import argparse
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

LAUNCHERS = {"openmpi": "mpirun.openmpi --oversubscribe", "mpich": "mpiexec.mpich -bind-to core"}


@dataclass(frozen=True)
class Bench:
    build: Path
    abi: str
    launcher: str
    pairs: int

    def run(self, preloaded: bool, ranks: int, *command: str | Path) -> str:
        preload = self.build / "lib/libcoll_mpi.so" if preloaded else ""
        words = [*shlex.split(self.launcher), "-n", str(ranks), "env", f"LD_PRELOAD={preload}", *command]
        return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, timeout=600).stdout

    def paired(self, measure: Callable[[bool], dict[str, float]]) -> dict[str, list[tuple[float, float]]]:
        """Each figure's (host, libcoll) pairs. The two take turns to go first."""
        runs = [{preloaded: measure(preloaded) for preloaded in (pair % 2 == 0, pair % 2 == 1)}
                for pair in range(self.pairs)]
        return {name: [(run[False][name], run[True][name]) for run in runs] for name in runs[0][False]}

    def figures(self, preloaded: bool, ranks: int, *arguments: str) -> dict[str, float]:
        output = self.run(preloaded, ranks, self.build / f"bench/dropin_costs_{self.abi}", *arguments)
        return {name: float(value) for name, value in map(str.split, output.splitlines())}


def added_by_libcoll(bench: Bench, ranks: int) -> dict[str, float]:
    return {name: median(ours - host for host, ours in pairs)
            for name, pairs in bench.paired(lambda preloaded: bench.figures(preloaded, ranks, "start")).items()}


def show_costs(bench: Bench) -> None:
    added = {ranks: added_by_libcoll(bench, ranks) for ranks in (2, 32)}
    ratios = bench.figures(True, 2)
    print(f"added to MPI_Init                     {added[2]['init_ms']:6.1f} ms")
    for ranks, figures in added.items():
        print(f"added memory of a node of {ranks:2} ranks    {figures['node_mib']:6.1f} MiB, the pool included")
    print(f"dup, allreduce and free               {ratios['communicator']:6.3f} x the host's time")
    print(f"ping-pong through the wrapped waits   {ratios['latency']:6.3f} x the host's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--abi", choices=LAUNCHERS, default="openmpi")
    parser.add_argument("--launcher", help="the command that starts a job, without -n")
    parser.add_argument("--pairs", type=int, default=3)
    args = parser.parse_args()
    show_costs(Bench(args.build.resolve(), args.abi, args.launcher or LAUNCHERS[args.abi], args.pairs))


if __name__ == "__main__":
    main()
