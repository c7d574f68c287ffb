/* The steps between the host's init and the layer's start: check that every rank has libcoll and
 * can run it, load the layer, and arrange for its end. They need <mpi.h>, so attach.c is compiled
 * once for each ABI, and all the copies go into the preloaded library. lifetime.c calls the one
 * that detection.h picks. Starting, adopting and detaching are collective. */
#ifndef MPI_PRELOAD_ATTACH_H
#define MPI_PRELOAD_ATTACH_H

#include "mpi/abi/layer_start.h"

typedef struct abi_attacher {
    const char *name;
    /* Whether a message of libcoll's could make a job of this size hang (finalize_guard.h). */
    bool (*can_hang_at_finalize)(int size);
    /* Whether the info argument of MPI_Session_init asks for MPI_THREAD_MULTIPLE. */
    bool (*asks_for_threads)(word info, bool is_fortran);
    /* This process's rank in MPI_COMM_WORLD. */
    int (*world_rank)(void);
    /* After MPI_Init. Starts the layer if all ranks can, and has MPI_Finalize call `at_end`. */
    void (*to_world)(layer_arguments *arguments, void (*at_end)(void));
    /* Call after MPI_Comm_create_from_group; `made` points at the new handle. Returns false on all
     * members unless the communicator has all ranks of the job. Otherwise it starts the layer if
     * all ranks can, and returns true. The caller must call `detach` itself at the end. */
    bool (*to_sessions)(layer_arguments *arguments, const void *made, bool is_fortran,
                        bool is_threaded);
    void (*adopt)(const void *made, bool is_fortran);
    void (*before_finalize)(void);
    /* Undoes to_world or to_sessions, whether the layer has started or not. */
    void (*detach)(void);
} abi_attacher;

extern const abi_attacher attacher_openmpi, attacher_mpich, attacher_standard;

#endif
