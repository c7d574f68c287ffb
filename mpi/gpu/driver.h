/* The interface to one vendor's GPU driver: whether an address is its memory, and how to copy that.
 * runtimes.c opens a driver only if the process has loaded its library already; nothing here loads
 * or starts one. Each vendor's few types and constants are declared in its .c file, so that
 * building needs no SDK. */
#ifndef MPI_GPU_DRIVER_H
#define MPI_GPU_DRIVER_H

#include "support/basics.h"

typedef struct gpu_driver {
    const char *library;
    /* Looks up the driver's functions, and returns false if one is missing. May be NULL. */
    bool (*open)(void *library);
    /* Whether the address is device memory. Managed memory counts, as a CPU access would migrate
     * it. */
    bool (*owns)(const void *address);
    /* Returns when the copy is complete. `on_device` is one of its two ends. Where this function is
     * NULL, the host MPI makes the copy. */
    bool (*copy)(void *to, const void *from, size_t bytes, const void *on_device);
} gpu_driver;

extern const gpu_driver cuda_driver, rocm_driver;

#endif
