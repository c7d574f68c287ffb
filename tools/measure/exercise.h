/* An "exercise" is one collective at one size, with its buffers, for the tools to time (batch.h).
 * Reductions sum floats, and the other collectives move bytes. Each rank has its own copy, which
 * points at the communicator and must not outlive it. */
#ifndef TOOLS_MEASURE_EXERCISE_H
#define TOOLS_MEASURE_EXERCISE_H

#include "runtime/execution/operation.h"
#include "tools/measure/communicator.h"

typedef struct exercise {
    const communicator *comm;
    collective kind;
    size_t bytes, count; /* the length of the vector, or of one rank's block */
    char *input, *output;
    size_t input_bytes, output_bytes;
    size_t *counts, *offsets;
    int *int_counts, *int_offsets;
    coll_type *types;
} exercise;

/* Neighbourhood collectives run on a periodic grid of two dimensions, about as wide as long. Lists
 * the distances round the team at which a rank's destinations lie, each once. Returns how many. */
enum { MOST_STENCIL_EDGES = 4 };
int exercise_stencil(int ranks, int distances[MOST_STENCIL_EDGES]);

/* The size that a collective really runs at: none for a barrier, whole floats for a reduction. */
size_t exercise_size(collective kind, size_t bytes);
/* The length of the call's longer buffer. */
size_t exercise_footprint(collective kind, size_t bytes, int ranks);
/* All ranks call it together. The footprint must be below 2 GiB. */
exercise exercise_create(const communicator *members, collective kind, size_t bytes);
void exercise_free(exercise *task);
workload exercise_workload(const exercise *task);
/* The decision for the exercise under `rules` or, if that is NULL, under the job's own rules and
 * the team's preference. */
decision exercise_decide(const exercise *task, const policy *rules);
/* The decision that the team's calls get by now from measuring, if the team prefers no choice. */
decision exercise_decide_as_measured(const exercise *task, form how);

/* These act as an application would: they write the input before a call, and read the output after
 * it. */
void exercise_produce(const exercise *task, int root);
void exercise_consume(const exercise *task, int root);
/* exercise_pose writes an input whose result is known, and differs from one salt to the next.
 * exercise_is_right checks that result after the call. */
void exercise_pose(const exercise *task, int root, unsigned salt);
bool exercise_is_right(const exercise *task, int root, unsigned salt);

#endif
