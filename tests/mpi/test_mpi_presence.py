"""Jobs in which some ranks lack libcoll, or in which it cannot start alike on all."""

import json
import socket
import subprocess
from pathlib import Path

import pytest
from harness import jobs
from harness.jobs import BUILD, MPICH_5, OPEN_MPI_5, RELEASE, ROOT, RSH, Word
from mpi_jobs import OWN_TMP, SANITIZER, Outcome, cases, each_abi, each_debian_abi, launch, library, needs_standard_abi, with_settings

KEEPS = "libcoll: the MPI library keeps its collectives: "


def bits(*ranks: int) -> int:
    return sum(1 << rank for rank in ranks)


def assert_left_to_host(outcome: Outcome, absent: int) -> None:
    (message,) = outcome.passed().messages()
    assert not outcome.report and message.startswith(f"{KEEPS}rank {absent} lacks libcoll")


def started_by(launcher: list[Word], program: Path, absent: int, folder: Path, build: Path = BUILD) -> Outcome:
    """Four ranks, for which the launcher has two hosts."""
    report = folder / f"report-{absent}.json"
    command = with_settings({"LD_PRELOAD": library(build), "COLL_REPORT": report, "COLL_WAIT": "yield"}, program, absent)
    result = jobs.run([*OWN_TMP, *launcher, "-n", 4, *command], hosts=2, env=SANITIZER)
    return Outcome(result, json.loads(report.read_text()) if report.exists() else {})


@each_debian_abi
def test_the_host_serves_a_job_with_a_rank_that_is_not_preloaded(abi: str) -> None:
    assert_left_to_host(cases(abi, "sum", last_rank=["env", "LD_PRELOAD="]), 1)


# Without ranks 0 and 1, the tree of five ranks falls into three parts.
@each_abi
@pytest.mark.parametrize(("absent", "named"), [(bits(4), 4), (bits(0, 1), 0)], ids=["leaf", "root_and_inner"])
def test_ranks_that_go_round_init_get_no_message_and_one_line_is_printed(abi: str, absent: int, named: int) -> None:
    assert_left_to_host(launch(abi, [BUILD / f"tests/absent_ranks_{abi}", absent], ranks=5, nodes=2), named)


def test_an_absent_rank_is_no_fault_where_libcoll_is_disabled() -> None:
    assert_left_to_host(launch("mpich", [BUILD / "tests/absent_ranks_mpich", bits(0)], env={"COLL_DISABLE": 1}), 0)


@each_abi
def test_a_late_rank_is_not_taken_for_an_absent_one(abi: str) -> None:
    late = ["sh", "-c", 'sleep 4; exec "$@"', "sh"]
    assert not cases(abi, "sum", ranks=3, env={"COLL_TIMEOUT": 3}, last_rank=late).served().messages()


@each_debian_abi
def test_a_process_without_a_launcher_is_served(abi: str, tmp_path: Path) -> None:
    settings = {"LD_PRELOAD": library(), "COLL_REPORT": tmp_path / "report.json"}
    jobs.succeeded(jobs.run([*OWN_TMP, *with_settings(settings, BUILD / f"tests/absent_ranks_{abi}")], hosts=1, env=SANITIZER))
    assert json.loads((tmp_path / "report.json").read_text())["one_rank_calls"]["calls"] == 2


COLLRUN: list[Word] = [RELEASE / "bin/collrun", "--launcher", "rsh", "--launcher-exec", RSH, "--hosts", "node1:2,node2:2"]
SRUN: list[Word] = [ROOT / "tests/tools/collrun/with_slurm", 2, "srun", "--nodes", 2]


@pytest.mark.parametrize(("abi", "launcher"), [
    pytest.param("mpich", COLLRUN, id="mpich-collrun"), pytest.param("openmpi", COLLRUN, id="openmpi-collrun"),
    pytest.param("standard", [MPICH_5 / "bin/mpiexec"], id="mpich_5_without_a_barrier", marks=needs_standard_abi),
    pytest.param("mpich", [*SRUN, "--mpi=pmi2"], id="mpich-srun"),
    pytest.param("openmpi", [*SRUN, "--mpi=pmix"], id="openmpi-srun", marks=pytest.mark.long)])
def test_other_launchers(abi: str, launcher: list[Word], tmp_path: Path) -> None:
    program = BUILD / f"tests/absent_ranks_{abi}"
    started_by(launcher, program, bits(), tmp_path).served()
    assert_left_to_host(started_by(launcher, program, bits(2), tmp_path), 2)


@pytest.mark.skipif(not OPEN_MPI_5.exists(), reason="Open MPI 5 is not installed")
def test_open_mpi_5_whose_nodes_fetch_each_others_entries(tmp_path: Path) -> None:
    jobs.succeeded(jobs.run(["cc", f"-I{OPEN_MPI_5}/include", Path(__file__).with_name("absent_ranks.c"), f"-L{OPEN_MPI_5}/lib",
                             f"-Wl,-rpath,{OPEN_MPI_5}/lib", "-lmpi", "-o", tmp_path / "program"]))
    mpirun: list[Word] = [OPEN_MPI_5 / "bin/mpirun", "--prtemca", "plm_ssh_agent", RSH, "--host", "node1:2,node2:2", "--bind-to", "none"]
    started_by(mpirun, tmp_path / "program", bits(), tmp_path, RELEASE).served()
    assert_left_to_host(started_by(mpirun, tmp_path / "program", bits(2), tmp_path, RELEASE), 2)


# With this setting, Open MPI's init does not gather the ranks' entries.
NO_STORE = {"OMPI_MCA_pmix_base_collect_data": 0}


def test_without_a_store_an_absent_rank_ends_the_job() -> None:
    outcome = cases("openmpi", "sum", env={**NO_STORE, "COLL_TIMEOUT": 1}, last_rank=["env", "LD_PRELOAD="])
    assert outcome.result.returncode != 0 and "seem to lack libcoll" in outcome.messages()[0]


def test_without_a_store_suspended_ranks_do_not_seem_absent() -> None:
    outcome = cases("openmpi", "sum", env={**NO_STORE, "COLL_TIMEOUT": 4}, modules=["suspended_init"]).served()
    assert not outcome.messages() and "suspending" in outcome.result.stdout


def test_libcoll_adds_nothing_to_the_requests_of_a_host_that_speaks_pmi_2(tmp_path: Path) -> None:
    requests = ["cmd=init pmi_version=2 pmi_subversion=0\n", "13    ", "cmd=fullinit;"]
    (tmp_path / "host.c").write_text("""#include <string.h>
        #include <unistd.h>
        static int echoes(int fd, const char *text) {
            char reply[99] = "";
            return write(fd, text, strlen(text)) > 0 && read(fd, reply, 98) > 0 && strcmp(reply, text) == 0;
        }
        int MPI_Init(int fd) { return !(""" + " && ".join(f"echoes(fd, {json.dumps(each)})" for each in requests) + "); }")
    (tmp_path / "main.c").write_text("int MPI_Init(int); int main(void) { return MPI_Init(0); }")
    jobs.succeeded(jobs.run(["sh", "-c", "cc -shared -fPIC host.c -o libhost.so && cc main.c $PWD/libhost.so"], cwd=tmp_path))
    launcher, rank = socket.socketpair()
    launcher.settimeout(jobs.PATIENCE_SECONDS)
    settings = jobs.environment({"LD_PRELOAD": library(), "PMI_FD": 0, "PMI_RANK": 0, "PMI_SIZE": 2})
    with subprocess.Popen([tmp_path / "a.out"], stdin=rank.fileno(), env=settings) as process, launcher:
        rank.close()
        received = []
        while request := launcher.recv(99):
            received.append(request.decode())
            launcher.sendall(request)
    assert (process.returncode, received) == (0, requests)


def test_the_host_serves_sessions_with_a_rank_that_is_not_preloaded() -> None:
    assert_left_to_host(launch("mpich", [BUILD / "tests/sessions_mpich"], last_rank=["env", "LD_PRELOAD="]), 1)


@pytest.mark.parametrize("words", [[], ["default_level"]], ids=["asked", "not_asked"])
def test_the_host_serves_sessions_that_threads_use_at_once(words: list[str]) -> None:
    outcome = launch("mpich", [BUILD / "tests/session_threads_mpich", *words]).passed()
    assert not outcome.report and outcome.messages() == [f"{KEEPS}rank 0: the program's sessions are for several threads"]
