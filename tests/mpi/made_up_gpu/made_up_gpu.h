/* A stand-in for a GPU's driver. Its memory faults when the CPU touches it, unless it is unlocked.
 */
#ifndef TESTS_MPI_MADE_UP_GPU_H
#define TESTS_MPI_MADE_UP_GPU_H

#include <stdbool.h>
#include <stddef.h>

typedef struct made_up_gpu {
    /* Zeroed, and never used again. */
    void *(*allocate)(size_t bytes);
    /* Returns whether it was locked. */
    bool (*set_locked)(bool locked);
    size_t copies; /* that the driver was asked for */
} made_up_gpu;

#define MADE_UP_GPU "the_made_up_gpu"

#endif
