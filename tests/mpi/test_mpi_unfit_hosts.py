"""Hosts that differ from what their ABI leads libcoll to expect keep their calls. Stand-ins play them."""

from pathlib import Path

import pytest
from harness import jobs
from mpi_jobs import launch, library

KEEPS = "libcoll: the MPI library keeps its collectives: "


def test_open_mpi_with_8_byte_integers_keeps_the_calls_of_both_languages() -> None:
    outcome = launch("openmpi", [jobs.BUILD / "tests/wide_integers"]).passed()
    assert not outcome.report and outcome.messages() == [f"{KEEPS}rank 0: its Fortran INTEGER is wider than a C int"]


def test_all_ranks_step_aside_if_one_has_open_mpi_6s_mpi_f08(tmp_path: Path) -> None:
    (tmp_path / "f08.c").write_text("""#include <mpi.h>
        #include <stdio.h>
        #ifdef IN_FORTRAN
        void mpi_allreduce_f08ts_(int *sum) { PMPI_Allreduce(MPI_IN_PLACE, sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); }
        #else
        void mpi_allreduce_f08ts_(int *sum) __attribute__((weak));
        int main(void) {
            int sum = 1;
            MPI_Init(NULL, NULL);
            if (mpi_allreduce_f08ts_)
                mpi_allreduce_f08ts_(&sum);
            else
                MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
            printf("passed on %d ranks, in %s\\n", sum, mpi_allreduce_f08ts_ ? "Fortran" : "C");
            return MPI_Finalize();
        }
        #endif""")
    jobs.succeeded(jobs.run(["sh", "-c", "mpicc.openmpi -DIN_FORTRAN -shared -fPIC f08.c -o f08.so && mpicc.openmpi -fPIC f08.c"],
                            cwd=tmp_path))
    preload = library(jobs.RELEASE)
    outcome = launch("openmpi", [tmp_path / "a.out"], env={"LD_PRELOAD": preload, "COLL_TIMEOUT": 20},
                     last_rank=["env", f"LD_PRELOAD={preload}:{tmp_path}/f08.so"]).passed()
    assert sorted(outcome.result.stdout.splitlines()) == ["passed on 2 ranks, in C", "passed on 2 ranks, in Fortran"]
    (message,) = outcome.messages()
    assert not outcome.report and message.startswith(f"{KEEPS}rank 1: its mpi_f08 calls")


@pytest.mark.parametrize(("mark", "flag"), [
    pytest.param("int PMPI_Abi_get_version(int *major, int *minor) { *major = 1; *minor = 0; return 0; }", "", id="draft_of_the_standard_abi"),
    pytest.param("void MPIR_Dup_fn(void) {}", "-Wl,--default-symver", id="mpich_with_symbol_versions")])
def test_a_host_that_only_resembles_a_known_abi_is_left_alone(mark: str, flag: str, tmp_path: Path) -> None:
    (tmp_path / "host.c").write_text(mark + """
        int MPI_Init(void) { return 0; }
        int PMPI_Initialized(int *flag) { *flag = 1; return 0; }
        int MPI_Barrier(long comm) { return (int)comm + 2; }""")
    (tmp_path / "main.c").write_text("int MPI_Init(void), MPI_Barrier(long); int main(void) { return MPI_Init() + MPI_Barrier(5); }")
    jobs.succeeded(jobs.run(["sh", "-c", f"cc -shared -fPIC {flag} host.c -o libhost.so && cc main.c $PWD/libhost.so"], cwd=tmp_path))
    result = jobs.run([tmp_path / "a.out"], env={"LD_PRELOAD": library(), "COLL_REPORT": 1})
    assert result.returncode == 7
    assert result.stderr == f"libcoll: {tmp_path}/libhost.so keeps its collectives: libcoll does not know its ABI\n"
