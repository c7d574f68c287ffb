"""A program finds the MPI names that its host has, and no others, when it is linked and when it runs."""

import re
from pathlib import Path

import pytest
from harness import jobs
from harness.jobs import RELEASE, Word
from mpi_jobs import each_debian_abi, launch, library

LINK_LIBCOLL = [f"-L{RELEASE}/lib", f"-Wl,-rpath,{RELEASE}/lib", "-lcoll_mpi"]


def exported_names() -> list[str]:
    names = re.findall(r" ((?:P?MPIX?|mpi)_\w+)", jobs.succeeded(jobs.run(["nm", "-D", "--defined-only", library()])).stdout)
    assert {"MPI_Send_c", "PMPI_Init", "MPI_Session_init", "MPIX_Bcast_init", "mpi_wait_f08_"} <= set(names)
    return names


def build(folder: Path, source: str, *command: Word) -> None:
    (folder / "source.c").write_text("#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stdio.h>\n" + source)
    jobs.succeeded(jobs.run([command[0], "source.c", *command[1:]], cwd=folder))


def survey() -> str:
    """A main that prints how each name looks: by a weak reference in code and in data, and to dlsym."""
    names = exported_names()
    return "".join(f"int {name}(void) __attribute__((weak)); void *stored_{name} = {name};\n" for name in names) + """
        static void show(const char *name, void *weak, void *stored) {
            void *found = dlsym(RTLD_DEFAULT, name);
            printf("%s %d %d %d %d\\n", name, !!weak, !!stored, !!found, !!dlerror());
        }
        int main(void) {""" + "".join(f'show("{name}", {name}, stored_{name});' for name in names) + "fflush(stdout); return 0; }"


def assert_same_with_libcoll(command: list[Word], preload: Word = library()) -> list[str]:
    bare, preloaded = (jobs.succeeded(jobs.run(command, hosts=1, env={"LD_PRELOAD": each})) for each in ("", preload))
    assert preloaded.stdout.splitlines() == bare.stdout.splitlines() and not preloaded.stderr
    return bare.stdout.splitlines()


@pytest.mark.parametrize("is_late", [False, True], ids=["linked", "loaded_late"])
@pytest.mark.parametrize(("host", "has", "lacks"), [("-lmpi", "MPIX_Bcast_init", "MPI_Send_c"),
                                                    ("-lmpich", "MPI_Send_c", "MPI_Request_get_status_all")])
def test_a_program_sees_the_names_of_its_host(host: str, has: str, lacks: str, is_late: bool, tmp_path: Path) -> None:
    build(tmp_path, survey(), "cc", "-fPIC", "-Wl,--no-as-needed,-z,now", host, *["-shared"] * is_late)
    late: list[Word] = ["/usr/bin/python3", "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1]).main()"]
    seen = assert_same_with_libcoll([*(late if is_late else []), tmp_path / "a.out"])
    assert f"{has} 1 1 1 0" in seen and f"{lacks} 0 0 0 1" in seen


def test_a_program_without_an_mpi_sees_none_though_two_copies_are_preloaded(tmp_path: Path) -> None:
    build(tmp_path, survey(), "cc", "-fPIC")
    assert all(line.endswith(" 0 0 0 1") for line in assert_same_with_libcoll([tmp_path / "a.out"], f"{library()}:{library(RELEASE)}"))


def test_names_are_found_in_a_host_with_the_older_hash_table(tmp_path: Path) -> None:
    build(tmp_path, "int MPI_Neighbor_alltoallw_init_c(void) { return 0; }", "cc", "-shared", "-Wl,--hash-style=sysv", "-o", "host.so")
    build(tmp_path, survey(), "cc", "-fPIC", "-Wl,--no-as-needed", tmp_path / "host.so")
    assert "MPI_Neighbor_alltoallw_init_c 1 1 1 0" in assert_same_with_libcoll([tmp_path / "a.out"])


@each_debian_abi
def test_a_call_that_is_found_by_dlsym_is_served(abi: str, tmp_path: Path) -> None:
    build(tmp_path, """#include <mpi.h>
        int main(void) {
            int sum = 1;
            MPI_Init(NULL, NULL);
            __typeof__(&MPI_Allreduce) allreduce = dlsym(RTLD_DEFAULT, "MPI_Allreduce");
            allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
            printf("passed on %d ranks\\n", sum);
            return MPI_Finalize() || sum != 2;
        }""", f"mpicc.{abi}")
    launch(abi, [tmp_path / "a.out"], env={"LD_PRELOAD": library(RELEASE)}).served()


def test_a_call_that_the_host_lacks_does_not_link(tmp_path: Path) -> None:
    (tmp_path / "probe.c").write_text("int MPI_Init(void), MPI_Send_c(void); int main(void) { return MPI_Init() + MPI_Send_c(); }")
    results = [jobs.run([f"mpicc.{abi}", "probe.c", *LINK_LIBCOLL], cwd=tmp_path) for abi in ("mpich", "openmpi")]
    assert results[0].returncode == 0 and "undefined reference to `MPI_Send_c'" in results[1].stderr


STATIC_MPICH = ["-l:libmpichfort.a", "-l:libmpich.a", "-lhwloc", "-lucp", "-lucs", "-lm"]


@pytest.mark.parametrize("source", ["absent_ranks.c", "sessions.c"])
def test_a_static_mpi_serves_a_program_that_links_libcoll(source: str, tmp_path: Path) -> None:
    jobs.succeeded(jobs.run(["mpicc.mpich", Path(__file__).with_name(source), "-Wl,--as-needed", *LINK_LIBCOLL, *STATIC_MPICH], cwd=tmp_path))
    assert not launch("mpich", [tmp_path / "a.out"], env={"LD_PRELOAD": ""}).passed().report


@pytest.mark.parametrize("is_static", [False, True], ids=["shared", "static"])
@pytest.mark.parametrize("start", ["MPI_Init(error)", "MPI_Init_thread(MPI_THREAD_SINGLE, total, error)"], ids=["init", "init_thread"])
def test_a_fortran_program_that_links_libcoll(start: str, is_static: bool, tmp_path: Path) -> None:
    (tmp_path / "sum.f90").write_text(f"""program sum
        use mpi
        integer :: error, total
        call {start}
        total = 1
        call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
        if (total /= 2) stop 3
        print *, 'passed on 2 ranks'
        call MPI_Finalize(error)
        end""")
    jobs.succeeded(jobs.run(["mpif90.mpich", "sum.f90", "-Wl,--as-needed", *LINK_LIBCOLL, *(STATIC_MPICH if is_static else [])], cwd=tmp_path))
    outcome = launch("mpich", [tmp_path / "a.out"], env={"LD_PRELOAD": ""}).passed()
    assert not outcome.report if is_static else outcome.served()
