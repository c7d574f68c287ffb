/* One call of a collective, as the C API and the MPI layer describe it: checked, and in bytes. */
#ifndef RUNTIME_EXECUTION_OPERATION_H
#define RUNTIME_EXECUTION_OPERATION_H

#include "algorithms/call/graph.h"
#include "runtime/datatypes/type_map.h"
#include "runtime/kernels/reduction.h"

typedef enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORMS } form;
extern const char *const form_names[FORMS];

/* How a buffer's data lies in memory. NULL stands for dense data. */
typedef struct buffer_type {
    const type_map *of_all;
    const type_map *const *by_block; /* in its place, if set */
} buffer_type;

/* Lengths, and offsets into a side without extents, count packed bytes. An extent's offset is where
 * its first element lies. */
typedef struct buffer_types {
    buffer_type input, output;
    bool overlap; /* so the input is copied first */
} buffer_types;

typedef struct operation {
    collective collective;
    int root; /* 0 where there is none */
    /* In place, the input is unused and the data lies in the output, as MPI has it. In a scatter it
     * is the root's output that is unused. A bcast has only an output. */
    bool in_place;
    /* For COLL_CHECK: the element's type, or 0 where ranks may spell the same data differently. */
    coll_type type;
    const void *input;
    void *output;
    /* The vector of a bcast, reduce, allreduce or scan. Otherwise one rank's block: in gatherv,
     * scatterv, allgatherv and reduce_scatter this rank's own, and 0 in alltoallv and alltoallw. */
    size_t bytes;
    /* For the irregular collectives, one extent a rank; NULL on a side that has no blocks on this
     * rank. In place, reduce_scatter still has input_blocks, and alltoallv and alltoallw have none.
     */
    const extent *input_blocks, *output_blocks;
    const reduction *reduction; /* NULL where data only moves */
    const buffer_types *types;  /* NULL where both buffers are dense, and apart */
    /* The team's, in a neighbourhood collective. Both sides then have an extent for each edge,
     * which is empty where the edge has no peer, and `bytes` is 0. */
    const graph *graph;
} operation;

static inline const type_map *type_of_block(const buffer_type *side, int index)
{
    return side->by_block ? side->by_block[index] : side->of_all;
}

/* The packed bytes of one side. */
size_t operation_side_bytes(const operation *call, bool output, int ranks);

/* For a call that outlives its caller's arrays and types: the room that copies of them need, making
 * those, and letting go of them. */
size_t operation_arrays_bytes(const operation *call, int ranks);
void operation_keep_arrays(operation *call, int ranks, void *room);
void operation_release_types(const operation *call, int ranks);

/* Not a failure: the rules chose the host, on all ranks alike, and nothing was done. Only a job
 * that has a host gets it. */
#define STATUS_FOR_HOST ((coll_status)15)

#endif
