/* What the layer knows of the MPI library behind it, the host. Set once, when the layer starts. */
#ifndef MPI_HOST_LIBRARY_H
#define MPI_HOST_LIBRARY_H

#include "mpi/abi/abi.h"
#include "support/basics.h"
#include "support/status.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct host_library {
    bool threaded;        /* MPI_THREAD_MULTIPLE */
    MPI_Comm world, self; /* private copies, which return their errors */
} host_library;

extern host_library host_mpi __attribute__((visibility("hidden")));

/* Handles are addresses in Open MPI and numbers in MPICH. */
static inline size_t handle_hash(uintptr_t handle, int bits)
{
    return (uint32_t)handle * UINT32_C(0x9e3779b1) >> (32 - bits);
}

static inline void lock_if_threaded(pthread_mutex_t *mutex)
{
    if (host_mpi.threaded)
        pthread_mutex_lock(mutex);
}

static inline void unlock_if_threaded(pthread_mutex_t *mutex)
{
    if (host_mpi.threaded)
        pthread_mutex_unlock(mutex);
}

#endif
