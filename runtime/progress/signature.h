/* What must be the same in all ranks' calls of one collective. */
#ifndef RUNTIME_PROGRESS_SIGNATURE_H
#define RUNTIME_PROGRESS_SIGNATURE_H

#include "runtime/progress/operation.h"
#include "support/text.h"

/* In place of a collective: a call that libcoll makes for itself, and the end of all calls. */
enum { INTERNAL_CALL = COLLECTIVES, NO_MORE_CALLS };

typedef struct signature {
    uint64_t bytes, counts_hash;
    uint32_t collective, root, type, op;
} signature;

/* Adds the counts of a call in which all ranks know them all. */
void signature_add_counts(signature *call, const extent *blocks, int ranks);

static ALWAYS_INLINE signature signature_of(const operation *wanted, int ranks)
{
    collective kind = wanted->collective;
    signature call = {.collective = kind, .root = (uint32_t)wanted->root};
    if (wanted->reduction) {
        call.type = wanted->type;
        call.op = wanted->reduction->op;
    }
    if (!collective_is_irregular(kind)) {
        call.bytes = wanted->bytes;
    } else if (!collective_hides_sizes(kind)) {
        signature counts = {0};
        signature_add_counts(
            &counts, kind == ALLGATHERV ? wanted->output_blocks : wanted->input_blocks, ranks);
        call.bytes = counts.bytes;
        call.counts_hash = counts.counts_hash;
    }
    return call;
}

/* As in "bcast 800 bytes from root 0". Of the counts' hash it shows the top 16 bits. */
phrase signature_text(const signature *call);

#endif
