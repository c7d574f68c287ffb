/* What the layer knows of the MPI library behind it, the host. Set once, when the layer starts. */
#ifndef MPI_HOST_LIBRARY_H
#define MPI_HOST_LIBRARY_H

#include "mpi/abi/abi.h"
#include "support/basics.h"
#include "support/status.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct host_library {
    bool threaded;          /* MPI_THREAD_MULTIPLE */
    bool admits_helper;     /* all ranks have that level */
    MPI_Comm all;           /* MPI_COMM_WORLD, or its like where the program has only sessions */
    MPI_Comm for_own_calls; /* the same, unless the host transport has made a communicator */
    MPI_Comm self;   /* a private one for copies of GPU memory, in a job that may have such */
    bool calls_back; /* its waits can call libcoll's progress */
    bool drives_listed_requests; /* some of its requests move on only in calls that list them */
    bool shares_inner_types; /* MPI_Type_get_contents gives the inner types, not copies of them */
} host_library;

extern host_library host_mpi __attribute__((visibility("hidden")));

/* Sets all but `admits_helper` and `self`. */
void host_library_examine(MPI_Comm all);
/* A communicator of this rank alone, which returns its errors. All ranks must make and free one
 * alike: Open MPI's MPI_Comm_idup can hang where ranks hold different numbers of communicators. */
MPI_Comm host_make_lone_communicator(void);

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
