/* An operation is one call of a collective, with its arguments checked and its counts turned into
 * bytes. The C API and the MPI layer fill one in, and the rest of the runtime only reads it. It
 * points at its caller's arrays and types, so a request that outlives the call must copy them with
 * operation_keep_arrays. */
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
    const type_map *const *by_block; /* if set, one map per block, in place of `of_all` */
} buffer_type;

/* The layouts of a call's buffers. With these, lengths count packed bytes, and so do offsets into a
 * side without extents. An extent's offset is the position of its first element in memory. */
typedef struct buffer_types {
    buffer_type input, output;
    bool overlap; /* input and output overlap, so the input is copied first */
} buffer_types;

typedef struct operation {
    collective collective;
    int root; /* 0 if the collective has no root */
    /* In place, the input is unused and the data lies in the output, as MPI has it. In a scatter it
     * is the root's output that is unused. A bcast has only an output. */
    bool in_place;
    /* For COLL_CHECK: the element's type, or 0 where ranks may spell the same data differently. */
    coll_type type;
    const void *input;
    void *output;
    /* The length of the vector in a bcast, reduce, allreduce or scan. Otherwise the length of one
     * rank's block: in gatherv, scatterv, allgatherv and reduce_scatter this rank's own, and 0 in
     * alltoallv and alltoallw. */
    size_t bytes;
    /* For the irregular collectives, one extent a rank; NULL on a side that has no blocks on this
     * rank. In place, reduce_scatter still has input_blocks, and alltoallv and alltoallw have none.
     */
    const extent *input_blocks, *output_blocks;
    const reduction *reduction; /* NULL if the collective only moves data */
    const buffer_types *types;  /* NULL if both buffers are dense and do not overlap */
    /* The team's graph in a neighbourhood collective, and otherwise NULL. With a graph, both sides
     * have an extent for each edge, which is empty if the edge has no peer, and `bytes` is 0. */
    const graph *graph;
} operation;

static inline const type_map *type_of_block(const buffer_type *side, int index)
{
    return side->by_block ? side->by_block[index] : side->of_all;
}

/* The packed bytes of one side. */
size_t operation_side_bytes(const operation *call, bool output, int ranks);

/* These let an operation outlive its caller's arrays and types. operation_keep_arrays copies the
 * arrays into `room`, which must have operation_arrays_bytes bytes, and takes references to the
 * type maps. operation_release_types drops those references. */
size_t operation_arrays_bytes(const operation *call, int ranks);
void operation_keep_arrays(operation *call, int ranks, void *room);
void operation_release_types(const operation *call, int ranks);

/* Not a failure: all ranks have decided to leave the call to the host MPI, and nothing was done. It
 * occurs only behind an MPI. */
#define STATUS_FOR_HOST ((coll_status)15)

#endif
