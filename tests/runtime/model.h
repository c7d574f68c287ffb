/* A random call of the C API, with the answer that plain arithmetic gives. All ranks draw the same
 * calls from the same seed. */
#ifndef TESTS_RUNTIME_MODEL_H
#define TESTS_RUNTIME_MODEL_H

#include "runtime/arguments.h"

enum { MOST_RANKS = 40 };

typedef struct model {
    coll_team *team;
    int rank, size;
    collective collective;
    int root;
    bool in_place;
    coll_type type;
    coll_op op;
    size_t element, count;
    uint64_t seed, round; /* the round changes the data, not the call */
    size_t input_counts[MOST_RANKS], input_offsets[MOST_RANKS], output_counts[MOST_RANKS],
        output_offsets[MOST_RANKS];
    unsigned char *input, *output, *expected_input, *expected_output;
    size_t room;
} model;

/* Makes the user operations. */
void model_set_up(void);
/* most_bytes bounds a buffer, roughly. */
model model_draw(coll_team *team, collective kind, size_t most_bytes, uint64_t *seed);
/* Writes the buffers for the next round. */
void model_fill(model *call);
coll_status model_submit(model *call, form how, coll_request **request);
/* Ends the process if a byte of either buffer is wrong. */
void model_check(const model *call);
void model_free(model *call);

#endif
