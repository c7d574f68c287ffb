/* For a run under Valgrind. */
#include "mpi/cases/cases.h"

#include <stdlib.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>

/* Uninitialised bytes, such as a struct's padding, pass through the shared memory first. */
CASE(results_are_defined_after_undefined_data)
{
    for (size_t bytes = 64; bytes <= 256 * KIB; bytes *= 16) {
        char *padding = malloc(bytes), *gathered = malloc((size_t)size * bytes);
        int *zeros = allocate(bytes, 1);
        CHECK(padding && gathered && RUNNING_ON_VALGRIND);
        for (int round = 0; round < 70; round++) {
            int count = (int)(bytes / sizeof(int)), *results = malloc((size_t)size * bytes);
            MPI_Allgather(padding, (int)bytes, MPI_BYTE, gathered, (int)bytes, MPI_BYTE,
                          MPI_COMM_WORLD);
            if (round % 3)
                MPI_Allreduce(zeros, results, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
            else
                MPI_Gather(zeros, count, MPI_INT, results, count, MPI_INT, 0, MPI_COMM_WORLD);
            size_t written = round % 3 ? bytes : rank == 0 ? (size_t)size * bytes : 0;
            CHECK(VALGRIND_CHECK_MEM_IS_DEFINED(results, written) == 0);
            free(results);
        }
        free(padding);
        free(gathered);
        free(zeros);
    }
}
#endif
