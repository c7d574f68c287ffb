/* Checks the arguments of the C API's collectives, and turns them into an operation in bytes for
 * runtime/teams/submit.h. collectives.c calls it for every collective. The checks are local, so a
 * call may fail them on one rank only. The MPI layer has its own checks, and does not come here. */
#ifndef RUNTIME_ARGUMENTS_H
#define RUNTIME_ARGUMENTS_H

#include "runtime/teams/submit.h"

/* The blocks of an irregular collective's input or output. */
typedef struct side {
    const size_t *counts, *offsets;
    const coll_type *types; /* only in the w-collectives, whose offsets are in bytes */
} side;

/* A call as the program made it: unchecked, and with counts in elements. */
typedef struct arguments {
    collective collective;
    const void *input;
    void *output;
    size_t count;
    coll_type type;
    coll_op op;
    int root;
    side inputs, outputs;
} arguments;

/* Checks the arguments and makes the call. A call that fails the checks leaves the team as it was.
 */
coll_status arguments_submit(coll_team *team, const arguments *given, form how,
                             coll_request **request);
/* Checks a count and its type, and gives their length in bytes. */
coll_status arguments_count_bytes(size_t count, coll_type type, size_t *bytes);

#endif
