/* Each install_* function puts the entry points of one file of mpi/calls/ into the dispatch table
 * (mpi/host/dispatch.h), after which the program's calls reach them. mpi/start.c calls each once:
 * those for waits and messages before libcoll's first request, and the others when the layer
 * starts. The helpers below convert the entry points' arguments. */
#ifndef MPI_CALLS_ENTRY_POINTS_H
#define MPI_CALLS_ENTRY_POINTS_H

#include "mpi/host/dispatch.h"

#include <stdint.h>

struct coll_team;

void install_collectives(void);
void install_constructors(void);
void install_waits(void);
void install_messages(void);
void install_probes(void);
void install_memory(const struct coll_team *world);
void install_fortran_collectives(void);
void install_fortran_waits(void);

static inline MPI_Comm comm_in_word(word argument)
{
    return (MPI_Comm)(uintptr_t)argument; // NOLINT(performance-no-int-to-ptr): Open MPI's
}

static inline MPI_Comm fortran_comm(const MPI_Fint *handle)
{
    return FROM_FORTRAN(Comm, *handle);
}

/* In mpi_f08 the error argument is optional. */
static inline void fortran_return(MPI_Fint *place, int error)
{
    if (place)
        *place = error;
}

#endif
