/* A collective of the C API, as it was called: unchecked, and in elements. */
#ifndef RUNTIME_ARGUMENTS_H
#define RUNTIME_ARGUMENTS_H

#include "runtime/teams/submit.h"

typedef struct side {
    const size_t *counts, *offsets;
    const coll_type *types; /* alltoallw's, whose offsets are in bytes */
} side;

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
