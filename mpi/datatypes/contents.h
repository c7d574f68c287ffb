/* The constructor call that made a derived datatype, as MPI_Type_get_envelope and
 * MPI_Type_get_contents report it. This hides the difference between their int and large-count
 * forms from the rest of mpi/datatypes/. The functions call the host, and keep no state. */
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
    size_t before_large_counts; /* how many integer arguments precede the large counts */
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
/* Reads the constructor's arguments into `memory`. After a success, call contents_release. */
int contents_get(contents *made, MPI_Datatype handle, const envelope *counts, void *memory);
void contents_release(contents *made);

/* The constructor's numeric argument at `index`, in the order of the call, whatever its C type. */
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
