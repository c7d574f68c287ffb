/* Encodes a choice as a small number, by which measuring names its candidates. A code means the
 * same on all ranks, so they can exchange it, and it fits in the key of a cached plan. It is valid
 * only for the collective that it was made for. */
#ifndef TUNING_CHOICE_CODE_H
#define TUNING_CHOICE_CODE_H

#include "tuning/choice.h"

typedef uint32_t choice_code;

enum {
    USUAL_CHOICE,   /* what the settings, the tables and the cost model decide */
    BUILTIN_CHOICE, /* what the cost model alone decides */
    HOST_CHOICE,
    CHOICE_CODE_BITS = 26
};

/* Returns USUAL_CHOICE for a choice that cannot be encoded: one with a radix over 31, or with a
 * segment that is not a power of two. */
choice_code choice_encode(collective kind, const choice *chosen);
/* The code must not be USUAL_CHOICE or BUILTIN_CHOICE, which only decide() can resolve. */
choice choice_decode(collective kind, choice_code code);

#endif
