"""libcoll in processes that it was not made for, beside other libraries, and as a site installs it."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import jobs
from harness.jobs import BUILD, RELEASE
from mpi_jobs import ABIS, OWN_TMP, SANITIZER, Outcome, cases, each_abi, each_debian_abi, launch, library, needs_standard_abi, with_settings

NONBLOCKING = "in_place_iallreduce_of_uneven_count"


def tool_output(*command: str | Path) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def test_front_links_libc_alone_and_exports_only_mpi_names() -> None:
    needed = [line.split()[-1] for line in tool_output("objdump", "-p", library()) if "NEEDED" in line]
    assert needed == ["libc.so.6"]
    names = [line.split()[-1] for line in tool_output("nm", "-D", "--defined-only", library())]
    assert "MPI_Ialltoallw" in names and all(name.startswith(("MPI_", "MPIX_", "mpi_", "coll_mpi_", "PMPI_Init", "PMPI_Finalize", "PMPI_File_")) for name in names)


def test_process_without_mpi_is_not_touched() -> None:
    result = jobs.run(["sh", "-c", "echo fine; cat /proc/self/maps"], env={"LD_PRELOAD": library()})
    assert result.stdout.startswith("fine") and "libucs" not in result.stdout and not result.stderr


@each_debian_abi
def test_preload_around_the_launcher_with_a_report_for_each_job(abi: str, tmp_path: Path) -> None:
    start = ["mpirun.openmpi", "--oversubscribe"] if abi == "openmpi" else ["mpiexec.mpich"]
    result = jobs.run([*OWN_TMP, f"LD_PRELOAD={library()}", *start, "-n", 2, BUILD / f"tests/cases_{abi}", "sum"],
                      hosts=1, env={**SANITIZER, "SLURM_JOB_ID": 812, "COLL_REPORT": tmp_path / "%p-%j.json"})
    Outcome(result, json.loads((tmp_path / f"cases_{abi}-812.json").read_text())).served()


@each_debian_abi
@pytest.mark.parametrize("copied", [False, True], ids=["links", "copies"])
def test_both_released_libraries_at_once(abi: str, copied: bool, tmp_path: Path) -> None:
    both = [BUILD / f"lib/libcoll_{name}.so" for name in ABIS]
    if copied:
        (tmp_path / "libcoll").symlink_to(BUILD / "lib/libcoll")
        both = [shutil.copy(file, tmp_path) for file in both]
    outcome = cases(abi, "sum", NONBLOCKING, env={"LD_PRELOAD": ":".join(map(str, both))}).served()
    assert outcome.count(host=False) == 7 and not outcome.messages()


@needs_standard_abi
def test_the_same_library_serves_the_standard_abi() -> None:
    cases("standard", "random_mix", "random_types_move_as_the_host_packs_them", nodes=2, env={"ROUNDS": 60}).served()


@pytest.mark.parametrize("report", ["", "1"])
def test_an_unknown_mpi_is_left_alone_and_named_only_for_a_report(report: str, tmp_path: Path) -> None:
    (tmp_path / "odd.c").write_text("""int MPI_Init(void) { return 0; }
        int PMPI_Initialized(int *flag) { *flag = 1; return 0; }
        int MPI_Barrier(long comm) { return (int)comm + 2; }""")
    (tmp_path / "main.c").write_text("int MPI_Init(void), MPI_Barrier(long); int main(void) { return MPI_Init() + MPI_Barrier(5); }")
    jobs.succeeded(jobs.run(["sh", "-c", "cc -shared -fPIC odd.c -o libodd.so && cc main.c $PWD/libodd.so"], cwd=tmp_path))
    result = jobs.run([tmp_path / "a.out"], env={"LD_PRELOAD": library(), "COLL_REPORT": report})
    said = f"libcoll: {tmp_path}/libodd.so keeps its collectives: libcoll does not know its ABI\n"
    assert (result.returncode, result.stderr) == (7, said if report else "")


@each_abi
def test_mpi_loaded_late_and_privately(abi: str) -> None:
    script = ("import ctypes, sys; words = (ctypes.c_char_p * 3)(b'plugin', b'sum', None);"
              "ctypes.CDLL(sys.argv[1], ctypes.RTLD_LOCAL).main(2, words)")
    launch(abi, ["/usr/bin/python3", "-c", script, BUILD / f"tests/plugin_{abi}.so"],
           env={"LD_PRELOAD": library(RELEASE)}).served()


@each_debian_abi
def test_linked_before_the_mpi(abi: str, tmp_path: Path) -> None:
    sources = [Path(__file__).parent / "cases" / name for name in ("cases.c", "results.c")]
    subprocess.run([f"mpicc.{abi}", "-D_GNU_SOURCE", f"-I{jobs.ROOT}", f"-I{jobs.ROOT}/tests", *sources,
                    f"-L{RELEASE}/lib", f"-Wl,-rpath,{RELEASE}/lib", f"-lcoll_{abi}", "-o", tmp_path / "linked"],
                   check=True)
    launch(abi, [tmp_path / "linked", "sum", NONBLOCKING], env={"LD_PRELOAD": ""}).served()


@each_debian_abi
@pytest.mark.parametrize("preloaded", ["", library()], ids=["alone", "preloaded_too"])
def test_tools_link_the_layer_in(abi: str, preloaded: str | Path) -> None:
    outcome = launch(abi, [BUILD / f"tests/linked_tool_{abi}"], env={"LD_PRELOAD": preloaded})
    assert jobs.succeeded(outcome.result).stdout == "sums 2 2 2\n"
    assert (outcome.count(host=False), outcome.count(host=True)) == (2, 0)


@each_abi
def test_program_keeps_its_signal_handlers(abi: str) -> None:
    cases(abi, "keeps_signal_handlers", nodes=2,
          env={"OWN_HANDLERS": 1, "UCX_ERROR_SIGNALS": "SEGV,BUS", "OMPI_MCA_pml": "ob1",
               "OMPI_MCA_osc": "^ucx", "OMPI_MCA_btl": "self,tcp"}).served()


def profiled(abi: str, *, in_front: bool, straight: str = "", disable: str = "") -> Outcome:
    order = [BUILD / f"tests/profiler_{abi}.so", library()][:: 1 if in_front else -1]
    return cases(abi, "sum", NONBLOCKING, env={"LD_PRELOAD": ":".join(map(str, order)),
                                               "STRAIGHT_TO_HOST": straight, "COLL_DISABLE": disable}).passed()


@each_abi
def test_profiler_in_front_sees_all_and_keeps_requests_the_hosts(abi: str) -> None:
    outcome = profiled(abi, in_front=True, straight="MPI_Wait MPI_Finalize")
    assert "profiler saw 1 init, 1 allreduce, 6 wait" in outcome.result.stdout
    assert (outcome.count(host=False), outcome.count(host=True)) == (1, 6)


@each_abi
def test_profiler_in_front_that_takes_init_and_collectives_leaves_all_to_the_host_and_is_named(abi: str) -> None:
    outcome = profiled(abi, in_front=True, straight="MPI_Init")
    assert "profiler saw 1 init, 1 allreduce, 6 wait" in outcome.result.stdout and not outcome.report
    (advice,) = outcome.messages()
    assert f"profiler_{abi}.so wraps them" in advice and "Put libcoll_mpi.so first in LD_PRELOAD" in advice


@each_abi
def test_profiler_of_collectives_in_front_on_one_rank_leaves_all_to_the_host(abi: str) -> None:
    # On one node, Debian's Hydra cannot tell MPICH 5's ranks who has libcoll (docs/reference/limits.md).
    outcome = cases(abi, "sum", nodes=2 if abi == "standard" else 1,
                    last_rank=["env", f"LD_PRELOAD={BUILD}/tests/profiler_{abi}.so:{library()}",
                               "STRAIGHT_TO_HOST=MPI_Init MPI_Allreduce"]).passed()
    assert "profiler saw 1 init, 1 allreduce" in outcome.result.stdout and not outcome.report


@each_abi
@pytest.mark.parametrize(("disable", "seen"), [("", "0 allreduce, 0 wait"), ("allreduce", "1 allreduce, 6 wait")])
def test_profiler_behind_sees_what_goes_to_the_host(abi: str, disable: str, seen: str) -> None:
    outcome = profiled(abi, in_front=False, straight="MPI_Init MPI_Allreduce MPI_Wait", disable=disable)
    assert f"profiler saw 1 init, {seen}" in outcome.result.stdout
    assert outcome.count(host=bool(disable)) == 7


def installed(abi: str, prefix: Path) -> Path:
    (prefix / "lib/libcoll").mkdir(parents=True)
    (prefix / "etc/libcoll").mkdir(parents=True)
    shutil.copy(BUILD / f"lib/libcoll/{abi}.so", prefix / "lib/libcoll")
    return Path(shutil.copy(library(), prefix / "lib"))


@each_abi
def test_site_table_is_found_beside_the_library(abi: str, tmp_path: Path) -> None:
    link = tmp_path / "link.so"
    link.symlink_to(installed(abi, tmp_path / "prefix"))
    (tmp_path / "prefix/etc/libcoll/exclude").write_text("# cases_*\n\nanother\n")
    (tmp_path / "prefix/etc/libcoll/table.json").write_text(
        '{"format": 1, "rules": [{"collective": "allreduce", "algorithm": "binomial"}]}')
    (row,) = cases(abi, "sum", env={"LD_PRELOAD": link}).served().rows(host=False)
    assert row["algorithm"] == "binomial"


@each_abi
def test_listed_program_is_left_alone(abi: str, tmp_path: Path) -> None:
    preloaded = installed(abi, tmp_path)
    (tmp_path / "etc/libcoll/exclude").write_bytes(b"\xef\xbb\xbf  Cases_*  # ours\r\nother\r\n")
    outcome = cases(abi, "sum", env={"LD_PRELOAD": preloaded}).passed()
    (message,) = outcome.messages()
    assert not outcome.report and "excludes this program" in message


@each_abi
def test_all_fall_back_if_one_rank_cannot_load_the_layer(abi: str, tmp_path: Path) -> None:
    outcome = cases(abi, "sum", last_rank=["env", f"LD_PRELOAD={shutil.copy(library(), tmp_path)}"]).passed()
    (message,) = outcome.messages()
    assert not outcome.report and "rank 1" in message and f"libcoll/{abi}.so" in message


@each_abi
def test_misspelt_setting_stops_the_job_with_one_message(abi: str) -> None:
    outcome = cases(abi, "sum", env={"COLL_ALGORITHM": "rabenseifer"})
    (message,) = outcome.messages()
    assert outcome.result.returncode != 0 and "rabenseifner" in message and not outcome.result.stdout.count("passed")


def test_open_mpi_under_hydra_is_refused_and_not_run_as_jobs_of_one() -> None:
    program = with_settings({"LD_PRELOAD": library()}, BUILD / "tests/cases_openmpi", "random_mix")
    result = jobs.run([*OWN_TMP, "mpiexec.mpich", "-n", 2, *program], hosts=1, env=SANITIZER)
    assert result.returncode == 1 and "passed" not in result.stdout
    assert "libcoll: the launcher started 2 ranks, but Open MPI takes each for a job of its own" in result.stderr
