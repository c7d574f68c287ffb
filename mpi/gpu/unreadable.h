/* Fallback drivers for GPU runtimes that libcoll cannot safely query. They take memory that the CPU
 * cannot read for device memory. runtimes.c tries them after the real drivers. */
#ifndef MPI_GPU_UNREADABLE_H
#define MPI_GPU_UNREADABLE_H

#include "mpi/gpu/driver.h"

/* These drivers call nothing in their libraries, and leave copies to the host MPI.
 *
 * Before HSA's interface 1.12, only HIP knows the memory of hipMemMap. But any call into HIP starts
 * it, and so fixes the visible devices before the program may have chosen them.
 *
 * Level Zero answers for an allocation only in the context that made it, which libcoll cannot get.
 * Nor may libcoll list the drivers: it cannot tell which of zeDriverGet and zeInitDrivers the
 * program uses, and using both is undefined. */
extern const gpu_driver rocm_mapped_driver, level_zero_driver;

#endif
