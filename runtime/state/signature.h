/* A call's "signature" is the part of its arguments that must be equal on all ranks. The call log
 * records signatures, and COLL_CHECK compares them. These functions keep no state. */
#ifndef RUNTIME_STATE_SIGNATURE_H
#define RUNTIME_STATE_SIGNATURE_H

#include "runtime/execution/operation.h"
#include "support/text/text.h"

/* Further values of signature.collective: a call that libcoll makes for itself, and the end of a
 * team's calls. */
enum { INTERNAL_CALL = COLLECTIVES, NO_MORE_CALLS };

typedef struct signature {
    uint64_t bytes, counts_hash;
    uint32_t collective, root, type, op;
} signature;

signature signature_of(const operation *wanted, int ranks);
/* Describes a signature, as in "bcast 800 bytes from root 0". Only the top 16 bits of the counts'
 * hash are shown. */
phrase signature_text(const signature *call);

#endif
