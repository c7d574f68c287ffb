#!/usr/bin/python3
"""Counts a call's messages, registrations and instructions over soft-RoCE, in an emulated machine.

Needs what ./dev test installs and builds.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
from harness import fabric, jobs
from harness.jobs import RELEASE, RSH, Word

CALLS = 8
CELLS = "allreduce:8,allreduce:65536,allreduce:1048576,bcast:1048576,allgather:65536,alltoall:4096"
# Longer messages wait for an answer, and the polling would be counted.
EAGER_CELLS = ["allreduce:8", "allreduce:1024", "allgather:8", "alltoall:8"]
# Soft-RoCE claims so slow a link that libcoll would choose otherwise, and UCX would copy long messages.
UCX_SETTINGS = ["UCX_TLS=rc,sysv,self", "UCX_RNDV_THRESH=16K"]
TABLE = {"format": 1, "latency_us": 2, "bandwidth_gb_per_s": 12.5, "rules": []}
LAST_RANK_UNDER_CALLGRIND = """[ "$PMI_RANK" = 1 ] || exec "$@"
    exec valgrind -q --vgdb=no --tool=callgrind --separate-threads=yes --callgrind-out-file="$0/callgrind" "$@" """


def run_calls(folder: Path, hosts: str, cells: Sequence[str], before: Sequence[Word]) -> list[list[str]]:
    # Measuring is off, since its trials of other algorithms would be counted too.
    command: list[Word] = [
        RELEASE / "bin/collrun", "--hosts", hosts, "--launcher", "rsh", "--launcher-exec", RSH, "--host-timeout", 200,
        "--bind-to", "none", "env", *UCX_SETTINGS, "COLL_WAIT=yield", "COLL_MEASURE=0", f"COLL_TABLE={folder}/table.json",
        f"LD_LIBRARY_PATH={folder}/lib", *before, RELEASE / "bench/counted_calls", CALLS, *cells]
    output = jobs.succeeded(jobs.run(command, hosts=hosts.count(",") + 1)).stdout
    return [line.split() for line in output.splitlines() if line.split(" ")[0] in cells]


def show_traffic(folder: Path, cells: Sequence[str]) -> None:
    print(f"3 nodes x 2 ranks, a call{'messages':>12}{'registrations':>15}{'without a cache':>17}{'their KiB':>11}")
    cached, uncached = (run_calls(folder, "node1:2,node2:2,node3:2", cells, [f"UCX_MEM_EVENTS={events}"])
                        for events in ("yes", "no"))
    for (cell, messages, registrations, _), (_, _, again, size) in zip(cached, uncached, strict=True):
        print(f"{cell:25}{int(messages) / CALLS:12.1f}{int(registrations) / CALLS:15.1f}"
              f"{int(again) / CALLS:17.1f}{int(size) / CALLS / 1024:11.0f}")


def show_instructions(folder: Path) -> None:
    print(f"2 nodes x 1 rank{'instructions':>21}")
    run_calls(folder, "node1:1,node2:1", EAGER_CELLS, ["sh", "-c", LAST_RANK_UNDER_CALLGRIND, folder])
    dumps = [file.read_text() for file in folder.glob("callgrind.*-01")]  # of the main thread
    for cell in EAGER_CELLS:
        counts = [int(re.findall(r"^summary: (\d+)", dump, re.M)[0]) for dump in dumps if f"Request: {cell}\n" in dump]
        print(f"{cell:25}{min(counts):12}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", type=Path, nargs="+", help="build folders, of any release")
    parser.add_argument("--cells", default=CELLS, help="COLLECTIVE:BYTES,... (%(default)s)")
    args = parser.parse_args()
    with fabric.boot() as machine, jobs.diverted(fabric.CountedRuns(machine, {})):
        for build in args.builds:
            print(f"\n{build}")
            # The guest sees the temporary folder, but not every build.
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                shutil.copytree(build / "lib", folder / "lib")
                (folder / "table.json").write_text(json.dumps(TABLE))
                show_traffic(folder, args.cells.split(","))
                show_instructions(folder)


if __name__ == "__main__":
    main()
