"""Starts jobs under Debian's two MPIs, and MPICH 5 with the standard ABI, with libcoll behind them, and reads their reports."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest
from harness import jobs
from harness.jobs import BUILD, MADE_UP_NETWORK, RSH, Result, Word

ABIS = ("openmpi", "mpich")
needs_standard_abi = pytest.mark.skipif(not (BUILD / "tests/cases_standard").exists(),
                                        reason="no MPI with the standard ABI was found")
STANDARD = pytest.param("standard", marks=[pytest.mark.long, needs_standard_abi])
each_abi = pytest.mark.parametrize("abi", [*ABIS, STANDARD])
# For programs that Debian has built, and for Fortran, which the standard ABI does not cover.
each_debian_abi = pytest.mark.parametrize("abi", ABIS)
# The report adds collectives of its own, which can hide a fault.
with_and_without_report = pytest.mark.parametrize("report", [True, False], ids=["report", "defaults"])
COLLECTIVES = {
    "barrier", "bcast", "reduce", "allreduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan",
    "gather", "gatherv", "scatter", "scatterv", "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw",
}
FAMILIES = ("binomial", "recursive_doubling", "rabenseifner", "ring", "two_level")
# The hosts leak, and the preloaded library comes before the sanitizer's library.
SANITIZER = {"ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0:quarantine_size_mb=1:"
                             f"suppressions='{Path(__file__).with_name('hosts.supp')}'"}
# Open MPI names its folder by host and pid, which test hosts of two jobs at once would share.
OWN_TMP = ("env", "TMPDIR=/dev/shm")
Settings = Mapping[str, Word]


@dataclass
class Outcome:
    result: Result
    report: dict[str, Any] = field(default_factory=dict)
    guarded: bool = False  # a collective that reached the host would have ended the job

    def passed(self) -> "Outcome":
        assert "passed on" in jobs.succeeded(self.result).stdout
        return self

    def rows(self, *, host: bool) -> list[dict[str, Any]]:
        """A call that libcoll's measuring has given to the host counts as libcoll's."""
        return [row for row in self.report["calls"]
                if (row["algorithm"] == "host" and "measuring" not in row["why"]) == host]

    def count(self, *, host: bool) -> int:
        return sum(row["calls"] for row in self.rows(host=host))

    def served(self) -> "Outcome":
        """The program's checks held, and libcoll took every collective."""
        self.passed()
        if self.guarded:
            assert "cannot be preloaded" not in self.result.stderr
        else:
            assert self.rows(host=False) and not self.rows(host=True)
        return self

    def messages(self) -> list[str]:
        return [line for line in self.result.stderr.splitlines() if line.startswith("libcoll: ")]


def library(build: Path = BUILD) -> Path:
    return build / "lib/libcoll_mpi.so"


def with_settings(settings: Settings, *command: Word) -> list[Word]:
    return ["env", *(f"{name}={value}" for name, value in settings.items()), *command]


def launcher(abi: str, nodes: int, ranks: int, round_robin: bool, *, host_yields: bool = True) -> list[Word]:
    each = -(-ranks // nodes)
    names = [f"node{i + 1}" for i in range(nodes)]
    if abi == "openmpi":
        return [*OWN_TMP, "mpirun.openmpi", "--mca", "plm_rsh_agent", RSH, "--bind-to", "none", "--oversubscribe",
                "--mca", "mpi_yield_when_idle", int(host_yields), "--map-by", "node" if round_robin else "slot",
                "--host", ",".join(f"{name}:{each}" for name in names)]
    return ["mpiexec.mpich", "-launcher", "rsh", "-launcher-exec", RSH, "-hosts", ",".join(names),
            "-ppn", 1 if round_robin else each]


def launch(abi: str, command: Sequence[Word], *, ranks: int = 2, nodes: int = 1, round_robin: bool = False,
           env: Settings | None = None, last_rank: Sequence[Word] = (), cwd: Path | None = None,
           report: bool = True, modules: Sequence[str | Path] = (), host_yields: bool = True) -> Outcome:
    """`last_rank` goes before the command on that rank alone, as "env X=1" would.

    Without `report` libcoll has no setting but those in `env`, and the host's collectives end the job.
    Measuring tries the host only after 200 calls of one kind.
    `modules` are preloaded behind libcoll: files, or the names of those built for each MPI.
    `host_yields` is Open MPI's mpi_yield_when_idle.
    """
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "report.json")
        settings: dict[str, Word] = {"LD_PRELOAD": library()}
        if report:
            settings["COLL_REPORT"] = file
        if report and abi != "openmpi" and nodes > 1:
            # Test hosts share the machine's cores, which neither MPICH nor libcoll can see.
            settings["COLL_WAIT"] = "yield"
        settings.update(env or {})
        for name in [*modules] if report else [*modules, "no_host_collectives"]:
            module = name if isinstance(name, Path) else BUILD / f"tests/{name}_{abi}.so"
            settings["LD_PRELOAD"] = f"{settings['LD_PRELOAD']}:{module}"
        start = with_settings(settings)
        programs: list[Word] = ["-n", ranks - bool(last_rank), *start, *command]
        if last_rank:
            programs += [":", "-n", 1, *start, *last_rank, *command]
        result = jobs.run([*launcher(abi, nodes, ranks, round_robin, host_yields=host_yields), *programs],
                          hosts=nodes, cwd=cwd, env=SANITIZER)
        return Outcome(result, json.loads(file.read_text()) if file.exists() else {}, guarded=not report)


def fortran_program(abi: str, source: str, folder: Path, *flags: str) -> Path:
    """It has no sanitizer, so it needs the library of the plain build."""
    program = folder / Path(source).stem
    subprocess.run([f"mpif90.{abi}", *flags, "-w", "-fallow-argument-mismatch", "-ffree-line-length-none",
                    Path(__file__).with_name(source), "-o", program], check=True, cwd=folder)
    return program


def cases(abi: str, *names: str, **how: Any) -> Outcome:
    """Runs cases of the C program."""
    return launch(abi, [BUILD / f"tests/cases_{abi}", *names], **how)


def cases_with_every_trial(abi: str, *names: str, **how: Any) -> Outcome:
    """For tests that need measuring to try other algorithms. On a slow machine a short job cannot afford any."""
    return cases(abi, "a_day_of_work", *names, modules=[MADE_UP_NETWORK], **how)


def unsanitized_cases(abi: str, *names: str, env: Settings | None = None, **how: Any) -> Outcome:
    """For cases that measure memory, where the sanitizer's own would count. There is no report."""
    return launch(abi, [jobs.RELEASE / f"tests/cases_{abi}", *names], report=False,
                  env={"LD_PRELOAD": library(jobs.RELEASE), **(env or {})}, **how)


def cases_under_open_mpi_5(folder: Path, *sources: str, names: Sequence[str] = ()) -> Outcome:
    """Builds the sources, which lie beside this file, and runs two ranks with a report."""
    here, prefix = Path(__file__).parent, jobs.OPEN_MPI_5
    jobs.succeeded(jobs.run(["cc", "-D_GNU_SOURCE", f"-I{prefix}/include", f"-I{jobs.ROOT}", f"-I{here.parent}",
                             *(here / source for source in sources), f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib",
                             "-lmpi", "-o", folder / "program"]))
    result = jobs.succeeded(jobs.run(
        [*OWN_TMP, prefix / "bin/mpirun", "--oversubscribe", "-n", 2, "env", f"LD_PRELOAD={library(jobs.RELEASE)}",
         f"COLL_REPORT={folder}/report.json", folder / "program", *names], hosts=1))
    return Outcome(result, json.loads((folder / "report.json").read_text()))
