#!/usr/bin/python3
"""Holds colltune against fresh measurements, on test hosts. Each trial prints its verdict.

quality: is a tuned table near the best forced algorithm, at sizes that the tuner did not try?
delay:   with delay between the hosts, does the table change as the cost model predicts?
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LAYOUTS = {"node": (1, 2), "wire": (2, 1), "crowd": (1, 4), "cluster": (2, 2)}
UNTRIED_SIZES = "40,200,1400,11000,90000,700000"
Row = dict[str, Any]
Cell = tuple[str, int]


def output_of(command: list[str], **env: str) -> str:
    clean = {name: value for name, value in os.environ.items() if not name.startswith("COLL_")}
    return subprocess.run(command, env=clean | env, text=True, stdout=subprocess.PIPE, check=True,
                          timeout=900).stdout


@dataclass
class Cluster:
    build: Path
    nodes: int
    ranks_per_node: int
    delay_ms: float = 0

    def run(self, tool: str, *words: object, **env: str) -> str:
        hosts = ",".join(f"node{i + 1}:{self.ranks_per_node}" for i in range(self.nodes))
        delayed = [ROOT / "bench/colltune/delayed", self.nodes, self.delay_ms] if self.delay_ms else []
        # Test hosts share the machine's cores, and each would give its first rank the first.
        pinned = ["sh", "-c", 'exec taskset -c $((PMI_RANK % $(nproc))) "$@"', "sh"]
        command = [ROOT / "tests/harness/hosts", self.nodes, *delayed, self.build / "bin/collrun", "--hosts", hosts,
                   "--launcher", "rsh", "--launcher-exec", "/run/hosts/rsh", "--bind-to", "none",
                   *pinned, self.build / "bin" / tool, *words]
        return output_of([str(word) for word in command], **env)

    def bench(self, table: Path, *words: object) -> dict[Cell, dict[str, Row]]:
        cells: dict[Cell, dict[str, Row]] = defaultdict(dict)
        for row in json.loads(self.run("collbench", *words, "--json", "-", COLL_TABLE=str(table)))["results"]:
            cells[row["collective"], row["bytes"]][row["algorithm"]] = row
        return cells

    def explain(self, table: Path, cell: Cell, forced: str = "") -> tuple[str, float]:
        """The choice, and the microseconds that the cost model expects of it."""
        crowded = ["--crowded"] * (self.ranks_per_node > 1)
        text = output_of([str(self.build / "bin/collinfo"), "explain", cell[0], f"--bytes={cell[1]}",
                          f"--nodes={self.nodes}", f"--ppn={self.ranks_per_node}", *crowded],
                         COLL_TABLE=str(table), COLL_ALGORITHM=forced and f"{cell[0]}:{forced}")
        return re.findall(r"Choice: +(\S+)", text)[0], float(re.findall(r"(\S+)  chosen", text)[0])


def is_behind(row: Row, other: Row, allowance: float = 0) -> bool:
    margin = max(allowance * other["latency_us"], row["noise_us"] + other["noise_us"])
    return bool(row["ran"] != other["ran"] and row["latency_us"] > other["latency_us"] + margin)


def describe(cell: Cell, row: Row, other: Row) -> str:
    return (f"{cell[0]} {cell[1]}: {row['ran']} {row['latency_us']:.2f} us, "
            f"{other['ran']} {other['latency_us']:.2f} us")


def quality(cluster: Cluster, table: Path, seconds: float) -> bool:
    print(cluster.run("colltune", "--output", table, "--seconds", seconds), end="")
    cells = cluster.bench(table, "all", "-m", UNTRIED_SIZES, "-a", "libcoll,builtin,all", "--seconds", 0.015)
    near, behind = 0, 0
    for cell, rows in cells.items():
        forced = [row for name, row in rows.items() if name not in ("libcoll", "builtin")]
        best = min(forced, key=lambda row: float(row["latency_us"]))
        if is_behind(rows["libcoll"], best, 0.10):
            print("  off the best:", describe(cell, rows["libcoll"], best))
        else:
            near += 1
        # Of a hundred cells a few fall outside a 95% interval by chance, so it must happen twice.
        if is_behind(rows["libcoll"], rows["builtin"]):
            again = cluster.bench(table, cell[0], "-m", f"{cell[1]},", "-a", "libcoll,builtin", "--seconds", 0.1)[cell]
            if is_behind(again["libcoll"], again["builtin"]):
                print("  behind the built-in choices:", describe(cell, again["libcoll"], again["builtin"]))
                behind += 1
    passed = near >= 0.9 * len(cells) and not behind
    print(f"{'PASS' if passed else 'FAIL'} on {cluster.nodes} x {cluster.ranks_per_node} ranks: {near} of {len(cells)} "
          f"cells ({near / len(cells):.0%}) within 10% or noise of the best; {behind} behind the built-in choices")
    return passed


def delay(build: Path, folder: Path, seconds: float, delay_ms: float) -> bool:
    kinds, sizes = ["bcast", "allreduce", "allgather", "alltoall"], [16, 256, 4096]
    plain, slow = Cluster(build, 4, 1), Cluster(build, 4, 1, delay_ms)
    before, after = folder / "plain.json", folder / "delayed.json"
    for cluster, table, share in (plain, before, 0.2), (slow, after, 0.8):
        cluster.run("colltune", "--output", table, "--seconds", share * seconds, "--collectives", ",".join(kinds),
                    "-m", ",".join(map(str, sizes)))
    latencies = [json.loads(table.read_text())["latency_us"] for table in (before, after)]
    print(f"Fitted latency: {latencies[0]} us, and {latencies[1]} us with {delay_ms * 1000:g} us added")

    changed = agreed = 0
    for kind in kinds:
        choices = {size: [plain.explain(table, (kind, size))[0] for table in (before, after)] for size in sizes}
        names = {name for pair in choices.values() for name in pair}
        cells = slow.bench(after, kind, "-m", ",".join(map(str, sizes)), "-a", ",".join(names), "-i", 24, "--batches", 3)
        for size, (old, new) in choices.items():
            model = [slow.explain(after, (kind, size), name)[1] for name in (old, new)]
            measured = [cells[kind, size][name]["latency_us"] for name in (old, new)]
            # Only where the model tells the two apart does it predict anything.
            predicts = abs(model[0] / model[1] - 1) > 0.25
            changed += predicts
            agreed += predicts and model[1] < model[0] and measured[1] < measured[0]
            print(f"{'*' if predicts else ' '} {kind} {size}: {old} -> {new}; with delay, the model expects "
                  f"{model[0]:.0f} -> {model[1]:.0f} us, measured {measured[0]:.0f} -> {measured[1]:.0f} us")
    passed = 0.7 < (latencies[1] - latencies[0]) / (delay_ms * 1000) < 2 and 0 < changed == agreed
    print(f"{'PASS' if passed else 'FAIL'}: {changed} choices (*) changed by more than 25% of modelled time; "
          f"{agreed} went the way that the model predicts, and were measured faster")
    return passed


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trial", choices=["quality", "delay"])
    parser.add_argument("build", type=Path)
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=["node", "wire"])
    parser.add_argument("--seconds", type=float, help="for the tuner: 120 a layout, or 60 in all for delay")
    parser.add_argument("--delay-ms", type=float, default=10, help="one way")
    parser.add_argument("--keep", type=Path, help="a folder to leave the tables in")
    given = parser.parse_args()
    build = given.build.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        if given.trial == "delay":
            return delay(build, folder, given.seconds or 60, given.delay_ms)
        return all([quality(Cluster(build, *LAYOUTS[name]), folder / f"{name}.json", given.seconds or 120)
                    for name in given.layouts])


if __name__ == "__main__":
    sys.exit(not main())
