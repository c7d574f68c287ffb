#!/usr/bin/python3
"""Simulates libcoll's plans beside SimGrid's Open MPI, MPICH and MVAPICH selectors.

Needs Debian's libsimgrid-dev at build time. A cell's figure is the best selector's time over libcoll's.
"""

import argparse
import hashlib
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

SELECTORS = ["ompi", "mpich", "mvapich2"]
VECTORS, BLOCKS = [8, 4096, 65536, 1048576], [8, 4096]
SIZES = {"barrier": [0], "bcast": VECTORS, "reduce": VECTORS, "allreduce": VECTORS} | {
    name: BLOCKS for name in ["gather", "scatter", "allgather", "reduce_scatter_block", "alltoall"]
}
# Some selectors send a message for each pair of ranks in these, which takes the simulator too long.
QUADRATIC, MOST_QUADRATIC_RANKS = {"allgather", "reduce_scatter_block", "alltoall"}, 128
MEMORY_BYTES = 12 << 30
OPTIONS = [
    "network/model:CM02",
    "network/TCP-gamma:0",
    "network/crosstraffic:0",
    "smpi/simulate-computation:no",
    "smpi/privatization:no",
    "smpi/host-speed:1Gf",
    "smpi/shared-malloc-blocksize:16777216",
    "contexts/stack-size:512",
    "smpi/test:0",
]

# Of each link. A message also keeps the cores at its ends, as long as libcoll's cost model says: 0.2 and 0.1 us
# over RDMA, and 7.4 and 2.6 us over TCP, as was measured between test hosts on a Xeon.
LINKS = {"rdma": 'bw="12.5GBps" lat="0.5us"', "tcp": 'bw="3GBps" lat="0.5us"'}

Cell = tuple[str, int]


def platform(network: str, topology: str, nodes: int) -> str:
    """Inside a node, each transfer has 10 GB/s and 0.2 us."""
    side = math.ceil(math.sqrt(nodes))
    rows = math.ceil(nodes / side)
    if topology == "torus":
        shape = f'topology="TORUS" topo_parameters="{side},{rows}"'
    else:
        shape = f'topology="FAT_TREE" topo_parameters="2;{side},{rows};1,{side};1,1"'
    return f"""<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="cluster" prefix="node" suffix="" radical="0-{side * rows - 1}" speed="1Gf" core="64"
 {LINKS[network]} loopback_bw="10GBps" loopback_lat="0.2us" {shape}/>
</platform>
"""


def set_limits(seconds: int) -> None:
    """Of processor time, so that a busy machine leaves no more selectors out."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def simulate(
    args: argparse.Namespace, who: str, topology: str, layout: tuple[int, int], cells: list[Cell]
) -> dict[Cell, tuple[float, str]]:
    """Each cell's seconds and algorithm. Those that a selector fails in, or is too slow for, are missing.

    `who` is a selector, "libcoll", or a value of COLL_ALGORITHM.
    """
    nodes, per_node = layout
    # Selectors find the nodes in their first call of each collective, which is not to count.
    is_libcoll = who not in SELECTORS
    warm_up = [] if is_libcoll else sorted({(name, min(size, 8)) for name, size in cells})
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "platform.xml").write_text(platform(args.network, topology, nodes))
        Path(folder, "hosts").write_text("".join(f"node{node}\n" * per_node for node in range(nodes)))
        options = OPTIONS + ([] if is_libcoll else [f"smpi/coll-selector:{who}"])
        command = ["smpirun", "-np", str(nodes * per_node)]
        command += ["-platform", "platform.xml", "-hostfile", "hosts", "--log=root.thres:error"]
        command += [f"--cfg={option}" for option in options]
        command += [str(args.build.resolve() / "bench/simulation.so"), "libcoll" if is_libcoll else who]
        command += [args.network, str(per_node)]
        command += [f"{name}:{size}" for name, size in warm_up + cells]
        forced = {"COLL_ALGORITHM": who} if is_libcoll and who != "libcoll" else {}
        job = subprocess.run(command, cwd=folder, env=os.environ | forced, capture_output=True, text=True, check=False,
                             preexec_fn=lambda: set_limits(args.timeout * (len(cells) if is_libcoll else 1)))
    rows = [line.split()[1:] for line in job.stdout.splitlines() if line.startswith("cell ")][len(warm_up) :]
    found = {(name, int(size)): (float(seconds), algorithm) for name, size, seconds, algorithm in rows}
    if len(rows) < len(cells):
        print(f"{who} did not finish {cells[len(rows)]}: {job.stderr[:300]}", file=sys.stderr)
        if is_libcoll:
            sys.exit(1)
        if rest := cells[len(rows) + 1 :]:
            found |= simulate(args, who, topology, layout, rest)
    return found


def rival_times(
    args: argparse.Namespace, who: str, topology: str, layout: tuple[int, int], cells: list[Cell]
) -> dict[Cell, tuple[float, str]]:
    """A selector's times never change and can take minutes, so the build folder keeps them."""
    found: dict[Cell, tuple[float, str]] = {}
    for name in dict.fromkeys(name for name, _ in cells):
        wanted = [cell for cell in cells if cell[0] == name]
        key = repr((who, args.network, platform(args.network, topology, layout[0]), layout, wanted, OPTIONS, args.timeout))
        kept = args.build / "bench/selectors" / hashlib.sha256(key.encode()).hexdigest()
        if not kept.exists():
            times = simulate(args, who, topology, layout, wanted)
            kept.parent.mkdir(exist_ok=True)
            kept.write_text(json.dumps([[size, seconds] for (_, size), (seconds, _) in times.items()]))
        found |= {(name, size): (seconds, "") for size, seconds in json.loads(kept.read_text())}
    return found


def compare(args: argparse.Namespace, topology: str, layout: tuple[int, int]) -> list[float]:
    small = layout[0] * layout[1] <= MOST_QUADRATIC_RANKS
    names = [name for name in args.only.split(",") if small or name not in QUADRATIC]
    cells = [(name, size) for name in names for size in SIZES[name] if size <= args.longest]
    times = {"libcoll": simulate(args, "libcoll", topology, layout, cells)}
    rivals = {who: rival_times(args, who, topology, layout, cells) for who in SELECTORS} if not args.against else {
        "forced": simulate(args, args.against, topology, layout, cells)}
    times |= rivals
    print(f"\n{topology}, {layout[0]} nodes x {layout[1]} ranks: simulated microseconds")
    print(f"{'collective':21}{'bytes':>8}" + "".join(f"{who:>10}" for who in times) + "  speed-up  algorithm")
    ratios = []
    for cell in cells:
        own, algorithm = times["libcoll"][cell]
        ratios.append(min(each[cell][0] for each in rivals.values() if cell in each) / own)
        columns = "".join(f"{1e6 * each.get(cell, (math.nan, ''))[0]:10.1f}" for each in times.values())
        print(f"{cell[0]:21}{cell[1]:8}{columns}{ratios[-1]:10.2f}  {algorithm}")
    print(f"mean {geometric_mean(ratios):.2f}, worst {min(ratios):.2f}", flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--layouts", default="8x8,6x12,32x8,25x12,50x20,64x16", help="NODESxRANKS,... (%(default)s)")
    parser.add_argument("--topologies", default="fat_tree,torus", help="default: %(default)s")
    parser.add_argument("--network", choices=LINKS, default="rdma")
    parser.add_argument("--against", metavar="ALGORITHM", help="libcoll with this COLL_ALGORITHM, in place of the selectors")
    parser.add_argument("--longest", type=int, default=max(VECTORS), metavar="BYTES")
    parser.add_argument("--only", default=",".join(SIZES), help="default: %(default)s")
    parser.add_argument("--timeout", type=int, default=90, help="processor seconds for one simulation")
    args = parser.parse_args()
    ratios = []
    for layout in args.layouts.split(","):
        nodes, per_node = map(int, layout.split("x"))
        for topology in args.topologies.split(","):
            ratios += compare(args, topology, (nodes, per_node))
    print(f"\nover the best rival in each cell: mean {geometric_mean(ratios):.2f}, worst {min(ratios):.2f}")


if __name__ == "__main__":
    main()
