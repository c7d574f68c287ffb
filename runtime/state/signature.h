/* What must be the same in all ranks' calls of one collective. */
#ifndef RUNTIME_STATE_SIGNATURE_H
#define RUNTIME_STATE_SIGNATURE_H

#include "runtime/execution/operation.h"
#include "support/text/text.h"

/* In place of a collective: a call that libcoll makes for itself, and the end of all calls. */
enum { INTERNAL_CALL = COLLECTIVES, NO_MORE_CALLS };

typedef struct signature {
    uint64_t bytes, counts_hash;
    uint32_t collective, root, type, op;
} signature;

signature signature_of(const operation *wanted, int ranks);
/* As in "bcast 800 bytes from root 0". Of the counts' hash it shows the top 16 bits. */
phrase signature_text(const signature *call);

#endif
