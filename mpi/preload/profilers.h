/* Looks at the profilers that the dynamic linker searches before libcoll, for lifetime.c and the
 * doctor. A profiler that wraps only init, finalize and I/O, as Darshan does, can stay in front.
 * One that wraps collectives may pass them to PMPI_*, where libcoll never sees them. libcoll must
 * not start behind that one, since ranks without the profiler would wait for its calls for ever. */
#ifndef MPI_PRELOAD_PROFILERS_H
#define MPI_PRELOAD_PROFILERS_H

#include <stdbool.h>

/* Whether the program's MPI_Init or MPI_Init_thread reaches another library before libcoll. */
bool profiler_wraps_init(void);
/* The path of the first object in front of libcoll_mpi.so that defines a collective or a
 * constructor of communicators. It is empty for the program itself. Returns NULL if there is no
 * such object, or if libcoll_mpi.so is not loaded. */
const char *profiler_of_collectives(void);

#endif
