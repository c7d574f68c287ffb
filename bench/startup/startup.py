#!/usr/bin/env python3
"""Times a job from its launcher's start, through one barrier, to its exit, on test hosts.

The launchers take turns with the same program, and each figure is a median.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
LAYOUTS = [(1, 8), (16, 2)]  # hosts, and ranks on each
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def launchers(build: Path, hosts: int, each: int) -> dict[str, list[str]]:
    rsh = os.environ["RSH"]
    where = ",".join(f"node{i + 1}:{each}" for i in range(hosts))
    hydra_style = ["-launcher", "rsh", "-launcher-exec", rsh, "-hosts", where]
    commands = {
        "collrun": [str(build / "bin/collrun"), *hydra_style],
        "Hydra": ["mpiexec.hydra", *hydra_style],
        "mpirun": ["mpirun.openmpi", "--mca", "plm_rsh_agent", rsh, "--host", where],
    }
    return {name: [*command, "-n", str(hosts * each), "--bind-to", "none"]
            for name, command in commands.items()}


def run(command: list[str]) -> tuple[float, str]:
    """The milliseconds that a job takes, and its stderr."""
    start = time.perf_counter()
    result = subprocess.run(command, env=os.environ | AS_ROOT, stdin=subprocess.DEVNULL,
                            capture_output=True, text=True, timeout=120, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return 1000 * (time.perf_counter() - start), result.stderr


def measure(build: Path, program: str, rounds: int) -> None:
    print("| hosts x ranks | collrun, ms | Hydra, ms | mpirun, ms | collrun's messages |")
    print("|---|---|---|---|---|")
    for hosts, each in LAYOUTS:
        commands = launchers(build, hosts, each)
        times = [[run([*command, program])[0] for command in commands.values()]
                 for _ in range(rounds)]
        medians = " | ".join(f"{statistics.median(column):.0f}" for column in zip(*times))
        messages = re.findall(r"handled (\d+)", run([*commands["collrun"], "-v", program])[1])[0]
        print(f"| {hosts} x {each} | {medians} | {messages} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, nargs="?", default=ROOT / "build")
    parser.add_argument("--program", type=Path, help="in place of barrier.c")
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    build = asked.build.resolve()
    if asked.inside:
        measure(build, str(asked.program), asked.rounds)
        return
    with tempfile.TemporaryDirectory() as scratch:
        program = asked.program.resolve() if asked.program else Path(scratch) / "barrier"
        if not asked.program:
            subprocess.run(["cc", "-O2", HERE / "barrier.c", f"-I{ROOT}/include", f"-L{build}/lib",
                            f"-Wl,-rpath,{build}/lib", "-lcoll", "-o", program], check=True)
        sys.exit(subprocess.call([ROOT / "tests/harness/hosts", str(max(LAYOUTS)[0]), sys.executable,
                                  __file__, build, "--inside", "--program", program,
                                  "--rounds", str(asked.rounds)]))


if __name__ == "__main__":
    main()
