#!/usr/bin/python3
"""Races libcoll, preloaded, against every MPI that a user could pick instead. See docs/performance.md."""

import argparse
import os
import random
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PEERS = Path(os.environ.get("RACE_PEERS", ROOT / "build/peers")).resolve()
RSH = "/run/hosts/rsh"
CORES = len(os.sched_getaffinity(0))
COLLECTIVES = ("barrier,bcast,reduce,allreduce,gather,scatter,allgather,alltoall,alltoallv,"
               "reduce_scatter,scan,iallreduce")
PATTERNS = ("master,tally,density,snapshot,replicate,migrate,transpose,submatrix,particles,halo,ghosts,buckets,"
            "krylov,panels,library,straggler,own_op")
PATTERN_SIZES = "48,1600,24000,360000"
PACKAGES = {"ompi5": ["openmpi=5", "ucx", "ucc"], "mpich5": ["mpich=5"],
            "mvapich": ["mvapich=4"], "impi": ["impi_rt"]}


@dataclass(frozen=True)
class Layout:
    nodes: int
    per_node: int
    sizes: str

    @property
    def crowded(self) -> bool:
        return self.nodes * self.per_node > CORES


LAYOUTS = {
    "node": Layout(1, CORES, "8,256,4096,65536,1048576,16777216"),
    "crowd": Layout(1, 4 * CORES, "8,256,4096,65536,1048576"),
    "wire": Layout(2, 1, "8,4096,65536,1048576"),
    "cluster": Layout(2, 2 * CORES, "8,4096,65536,524288"),
}


@dataclass(frozen=True)
class Host:
    abi: str
    prefix: str | None  # a folder under PEERS; None for Debian's package
    yields: bool  # one that only spins takes milliseconds a call when crowded, and is left out there


HOSTS = {
    "ompi4": Host("openmpi", None, True),
    "ompi5": Host("openmpi", "ompi5", True),
    "ucc": Host("openmpi", "ompi5", True),
    "mpich4": Host("mpich", None, False),
    "mpich5": Host("mpich", "mpich5", False),
    "mvapich": Host("mpich", "mvapich", False),
    "impi": Host("mpich", "impi", True),
}


def build_program(name: str, title: str, files: list[Path]) -> Path:
    """Installs the host MPI where it is missing, and compiles these sources and headers against it."""
    host, program = HOSTS[name], PEERS / f"{title}-{name}"
    inputs: list[str | Path] = ["-O3", "-pthread", f"-I{ROOT}", *(file for file in files if file.suffix == ".c")]
    PEERS.mkdir(parents=True, exist_ok=True)
    command: list[str | Path]
    if host.prefix is None:
        command = [f"mpicc.{host.abi}", *inputs, "-o", program]
    else:
        root = PEERS / host.prefix
        if not root.exists():
            subprocess.run(["micromamba", "create", "-qy", "-p", root, "-c", "conda-forge",
                            *PACKAGES[host.prefix]], check=True)
        # Intel's runtime package has no header; it shares MPICH's ABI.
        headers = "/usr/include/x86_64-linux-gnu/mpich" if name == "impi" else root / "include"
        command = ["gcc", f"-I{headers}", *inputs, f"-L{root}/lib", f"-Wl,-rpath,{root}/lib",
                   "-lmpi", "-o", program]
    if not program.exists() or any(program.stat().st_mtime < file.stat().st_mtime for file in files):
        subprocess.run(command, check=True)
    return program


def libraries_in(folder: Path, heap: bool) -> str:
    """For LD_PRELOAD."""
    files = [folder.resolve() / name for name in ["libcoll_mpi.so", "libcoll_heap.so"][:1 + heap]]
    for file in files:
        if not file.exists():
            sys.exit(f"{file} is missing")
    return ":".join(map(str, files))


def launch(name: str, layout: Layout, preload: Path | str | None) -> list[str]:
    """The command that starts a job under this host, with the settings that suit the layout."""
    host = HOSTS[name]
    root = PEERS / host.prefix if host.prefix else None
    nodes = [f"node{i + 1}" for i in range(layout.nodes)]
    outer = ["OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"]
    inner = [f"LD_PRELOAD={preload}"] if preload else []
    if root:
        inner += [f"LD_LIBRARY_PATH={root}/lib"]
    if host.abi == "openmpi":
        command = [f"{root}/bin/mpirun", "--prtemca", "plm_ssh_agent", RSH] if root else [
            "mpirun.openmpi", "--mca", "plm_rsh_agent", RSH]
        command += ["--host", ",".join(f"{node}:{layout.per_node}" for node in nodes),
                    "--bind-to", "none", "--mca", "mpi_yield_when_idle", str(int(layout.crowded))]
        if name == "ucc":
            command += ["--mca", "coll_ucc_enable", "1", "--mca", "coll_ucc_priority", "100"]
    else:
        command = [f"{root}/bin/mpiexec" if root else "mpiexec.mpich"]
        if name == "impi":
            outer += [f"I_MPI_ROOT={root}", f"PATH={root}/bin:{os.environ['PATH']}", "I_MPI_PIN=0",
                      f"FI_PROVIDER_PATH={root}/lib", "FI_PROVIDER=tcp"]
            outer += ["I_MPI_THREAD_YIELD=2", "I_MPI_SPIN_COUNT=1"] if layout.crowded else []
            command += ["-bootstrap", "rsh", "-bootstrap-exec", RSH]
        else:
            command += ["-launcher", "rsh", "-launcher-exec", RSH]
        command += ["-hosts", ",".join(nodes), "-ppn", str(layout.per_node)]
    command += ["-n", str(layout.nodes * layout.per_node)]
    if not layout.crowded:
        command += [str(HERE / "pin")]
    return [str(ROOT / "tests/harness/hosts"), str(layout.nodes), "env", *outer, *command, "env", *inner]


Cell = tuple[str, int]
Sample = tuple[float, float, float]  # host's microseconds, libcoll's, speed-up


def sizes_for(layout: Layout, args: argparse.Namespace) -> str:
    """A seed moves each size by up to a factor of two, so that no grid can be tuned to."""
    sizes: str = args.sizes or (PATTERN_SIZES if args.patterns else layout.sizes)
    if args.seed is None:
        return sizes
    chance = random.Random(args.seed)
    return ",".join(str(8 * max(1, round(int(size) / 8 * 2 ** chance.uniform(-1, 1)))) for size in sizes.split(","))


def run(name: str, layout: Layout, args: argparse.Namespace) -> dict[Cell, Sample]:
    preload = libraries_in(args.libraries, args.heap) if args.libraries else None
    title = "patterns" if args.patterns else "probe"
    command = launch(name, layout, preload) + [
        str(build_program(name, title, [HERE / f"{title}.c", HERE / "timing.h"])), str(args.seconds),
        args.only or (PATTERNS if args.patterns else COLLECTIVES), sizes_for(layout, args), str(args.warm)]
    try:
        job = subprocess.run(command, capture_output=True, text=True, timeout=args.timeout,
                             stdin=subprocess.DEVNULL, check=False)
    except subprocess.TimeoutExpired as late:
        sys.exit(f"{(late.stdout or b'').decode()[-300:]}race: under {name} the job did not end")
    whole = f"ranks {layout.nodes * layout.per_node}\n" in job.stdout
    if job.returncode or not whole or "cannot be preloaded" in job.stderr:
        sys.exit(f"{' '.join(command)}\n{job.stderr[-2000:]}race: under {name} the job failed")
    rows = (line.split()[1:] for line in job.stdout.splitlines() if line.startswith("cell "))
    return {(kind, int(size)): (float(a), float(b), float(c)) for kind, size, a, b, c in rows}


def race(title: str, layout: Layout, args: argparse.Namespace) -> tuple[float, float]:
    """Prints one layout's table; returns the mean and the lowest speed-up over the best peer."""
    names = [n for n in args.hosts.split(",") if HOSTS[n].yields or not layout.crowded]
    samples: dict[Cell, dict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(args.rounds):
        for name in names:
            for cell, sample in run(name, layout, args).items():
                samples[cell][name].append(sample)
    print(f"\n{title}: {layout.nodes} node(s) x {layout.per_node} ranks on {CORES} cores."
          " Speed-up over each host, and the times in the closest race")
    print(f"{'collective':15}{'bytes':>9}" + "".join(f"{n:>9}" for n in names)
          + f"{'lowest':>9}{'host us':>11}{'libcoll us':>11}")
    columns: dict[str, list[float]] = defaultdict(list)
    for (kind, size), by_host in samples.items():
        speedup = {n: median(s[2] for s in by_host[n]) for n in names}
        best = min(speedup, key=speedup.__getitem__)
        speedup["lowest"] = speedup[best]
        for column, ratio in speedup.items():
            columns[column].append(ratio)
        print(f"{kind:15}{size:9}" + "".join(f"{r:9.2f}" for r in speedup.values())
              + "".join(f"{median(s[i] for s in by_host[best]):11.2f}" for i in (0, 1)))
    print(f"{'geometric mean':24}" + "".join(f"{geometric_mean(c):9.2f}" for c in columns.values()))
    return geometric_mean(columns["lowest"]), min(columns["lowest"])


def layout_of(title: str) -> Layout:
    nodes, per_node = map(int, title.split("x"))
    return Layout(nodes, per_node, LAYOUTS["cluster"].sizes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("libraries", nargs="?", type=Path,
        help="folder of libcoll_mpi.so; without it each host races itself")
    add("--layouts", default=",".join(LAYOUTS), help="names, or NODESxRANKS (default: %(default)s)")
    add("--hosts", default=",".join(HOSTS), help="default: %(default)s")
    add("--patterns", action="store_true", help="race applications' loops in place of single calls")
    add("--heap", action="store_true", help="also preload libcoll_heap.so")
    add("--only", help=f"some of {COLLECTIVES}; or of {PATTERNS}")
    add("--seed", type=int, help="moves the sizes off their grid")
    add("--sizes", help="bytes, multiples of 8, in place of the layout's own")
    add("--seconds", type=float, default=0.08, help="per cell and host (default: %(default)s)")
    add("--warm", type=int, default=0, help="untimed calls before each cell, for at most 0.5 s (the host: 0.1 s)")
    add("--rounds", type=int, default=1, help="jobs per host; the median counts")
    add("--timeout", type=float, default=300, help="seconds for one job")
    add("--mean", type=float, default=0, help="fail below this mean speed-up over the best peer")
    add("--worst", type=float, default=0, help="fail where one cell is below this")
    args = parser.parse_args()
    results = {}
    for title in args.layouts.split(","):
        layout = LAYOUTS.get(title) or layout_of(title)
        results[title] = race(title, layout, args)
    print("\nover the best peer in each cell: " + "; ".join(
        f"{title} mean {mean:.2f}, worst {worst:.2f}" for title, (mean, worst) in results.items()))
    return int(any(mean < args.mean or worst < args.worst for mean, worst in results.values()))


if __name__ == "__main__":
    sys.exit(main())
