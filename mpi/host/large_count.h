/* Expresses any count of elements as an int count and a datatype, for host calls that take an int.
 * A count above INT_MAX becomes one element of a new derived type, so each large_count_of needs a
 * large_count_free. The copies of GPU memory in mpi/gpu/mirror.c use it. */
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
