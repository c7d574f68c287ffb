/* MPICH over UCX's TCP can hang in finalize: a rank flushes the connections that it has sent on,
 * and then stops answering, perhaps before a peer has begun to flush. libcoll's own calls to the
 * host must not bring that on a program that was spared. */
#ifndef MPI_LAYER_FINALIZE_GUARD_H
#define MPI_LAYER_FINALIZE_GUARD_H

#include <stdbool.h>

/* The same on all ranks. The job must still be running. */
bool finalize_can_hang(void);
/* All ranks call it together, as their last communication. */
void finalize_line_up(void);

#endif
