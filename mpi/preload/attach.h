/* What lies between the host's init and the layer's start: checks that every rank has libcoll. It
 * is compiled for each ABI, into one library. */
#ifndef MPI_PRELOAD_ATTACH_H
#define MPI_PRELOAD_ATTACH_H

#include "mpi/abi/layer_start.h"

typedef struct abi_attacher {
    const char *name;
    /* Whether a message of libcoll's could make a job of this size hang (finalize_guard.h). */
    bool (*can_hang_at_finalize)(int size);
    /* Whether the info argument of MPI_Session_init asks for MPI_THREAD_MULTIPLE. */
    bool (*asks_for_threads)(word info, bool is_fortran);
    /* After MPI_Init. Starts the layer if all ranks can, and has MPI_Finalize call `at_end`. */
    void (*to_world)(layer_arguments *arguments, void (*at_end)(void));
    /* After a communicator was made from a group; `made` points at its handle. Returns false, on
     * all of its ranks, unless that has all of the job's. Otherwise as above, without MPI_Finalize.
     */
    bool (*to_sessions)(layer_arguments *arguments, const void *made, bool is_fortran,
                        bool is_threaded);
    void (*adopt)(const void *made, bool is_fortran);
    void (*before_finalize)(void);
    /* Undoes either, whether the layer has started or not. */
    void (*detach)(void);
} abi_attacher;

extern const abi_attacher attacher_openmpi, attacher_mpich, attacher_standard;

#endif
