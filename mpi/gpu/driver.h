/* What libcoll asks of a GPU's driver, if the process has loaded it. Nothing here loads or starts
 * one. Each vendor's few types and constants are declared by hand, so that building needs no SDK.
 */
#ifndef MPI_GPU_DRIVER_H
#define MPI_GPU_DRIVER_H

#include "support/basics.h"

typedef struct gpu_driver {
    const char *library;
    /* Looks its functions up. Returns false if one is missing. NULL if it needs none. */
    bool (*open)(void *library);
    /* Managed memory counts too, since the CPU's touch would move it. */
    bool (*owns)(const void *address);
    /* Returns when the copy is complete. `on_device` is one of its two ends. Where this function is
     * NULL, the host MPI makes the copy. */
    bool (*copy)(void *to, const void *from, size_t bytes, const void *on_device);
} gpu_driver;

extern const gpu_driver cuda_driver, rocm_driver;

#endif
