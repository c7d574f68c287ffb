/* Keeps old MPICHs from hanging at their end. */
#ifndef MPI_PRELOAD_FINALIZE_GUARD_H
#define MPI_PRELOAD_FINALIZE_GUARD_H

/* All ranks call it together, before UCX is opened. */
void guard_finalize(int size);

#endif
