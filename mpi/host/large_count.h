/* Any count of elements, as the host's calls with int counts can take it. */
#ifndef MPI_HOST_LARGE_COUNT_H
#define MPI_HOST_LARGE_COUNT_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct large_count {
    int count;
    MPI_Datatype type;
    bool made; /* the type was made for a count above INT_MAX */
} large_count;

large_count large_count_of(size_t count, MPI_Datatype type);
void large_count_free(large_count *elements);

#endif
