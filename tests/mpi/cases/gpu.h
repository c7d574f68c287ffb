/* Buffers that lie on the made-up GPU, on the ranks that have loaded one. */
#ifndef TESTS_MPI_CASES_GPU_H
#define TESTS_MPI_CASES_GPU_H

#include "mpi/cases/cases.h"

/* Zeroed, as from `allocate` on any other rank. */
void *gpu_allocate(size_t count, size_t each);
void gpu_free(void *memory);
/* Around a call: meanwhile, any touch of that memory faults. */
void gpu_lock(void);
void gpu_unlock(void);

#endif
