/* What the layer knows of the "host": the MPI library that the program uses, and to which libcoll
 * passes the calls that it does not serve. Workarounds for one family of hosts are selected here,
 * at run time. host_mpi is set while the layer starts, and is then read without a lock. */
#ifndef MPI_HOST_LIBRARY_H
#define MPI_HOST_LIBRARY_H

#include "mpi/abi/abi.h"
#include "support/basics.h"
#include "support/status.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct host_library {
    bool threaded;          /* this rank has MPI_THREAD_MULTIPLE */
    bool admits_helper;     /* all ranks have it, so the helper thread may call the host */
    MPI_Comm all;           /* MPI_COMM_WORLD or, with only sessions, a communicator of all ranks */
    MPI_Comm for_own_calls; /* the host transport's communicator if it has one, or else `all` */
    MPI_Comm self;          /* private, for copies of GPU memory; only in a job that may use GPUs */
    bool calls_back;        /* the host's waits can call libcoll's progress function */
    bool drives_listed_requests; /* some requests progress only in calls that list them */
    bool shares_inner_types; /* MPI_Type_get_contents gives the inner types, not copies of them */
} host_library;

extern host_library host_mpi __attribute__((visibility("hidden")));

/* Sets all fields of host_mpi except `admits_helper` and `self`. */
void host_library_examine(MPI_Comm all);
/* The host's name and version, such as "Open MPI v4.1.4". The next call overwrites the text. */
const char *host_library_name(void);
/* A communicator of this rank alone, which returns its errors. All ranks must make and free one
 * alike: Open MPI's MPI_Comm_idup can hang where ranks hold different numbers of communicators. */
MPI_Comm host_make_lone_communicator(void);

/* Hashes a handle to `bits` bits. Handles are addresses in Open MPI and numbers in MPICH. */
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
