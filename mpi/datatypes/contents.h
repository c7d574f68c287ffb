/* The call that made a derived datatype, as the host reports it. */
#ifndef MPI_DATATYPES_CONTENTS_H
#define MPI_DATATYPES_CONTENTS_H

#include "mpi/host/library.h"

/* Which constructor was called, and how many arguments of each kind it had. */
typedef struct envelope {
    int combiner;
    MPI_Count integers, addresses, large_counts, types;
} envelope;

typedef struct contents {
    envelope counts;
    size_t before_large_counts; /* the integers that precede them as arguments */
    MPI_Count *large_counts;
    MPI_Aint *addresses;
    MPI_Datatype *types;
    int *integers;
} contents;

envelope envelope_of(MPI_Datatype handle);
/* False for predefined types, and for constructors that are newer than libcoll. */
bool combiner_is_known_constructor(int combiner);

/* The memory that contents_get needs, aligned as by malloc. */
size_t contents_bytes(const envelope *counts);
/* After a success, the inner types must be released. */
int contents_get(contents *made, MPI_Datatype handle, const envelope *counts, void *memory);
void contents_release(contents *made);

/* The constructor's numbers in the order of its arguments, whatever their C types. */
static inline MPI_Count contents_number(const contents *made, size_t index)
{
    size_t large_counts = (size_t)made->counts.large_counts;
    if (index < made->before_large_counts)
        return made->integers[index];
    if (index - made->before_large_counts < large_counts)
        return made->large_counts[index - made->before_large_counts];
    index -= large_counts;
    size_t integers = (size_t)made->counts.integers;
    return index < integers ? made->integers[index] : made->addresses[index - integers];
}

#endif
