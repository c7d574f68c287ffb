/* A choice as a small number. It means the same on all ranks, so they can trade it, and it fits in
 * the key of a cached plan. Measuring names its candidates this way. */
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

/* USUAL_CHOICE for a choice that has no code: one with a radix over 31, or with a segment that is
 * no power of two. */
choice_code choice_encode(collective kind, const choice *chosen);
/* For any code but the first two. */
choice choice_decode(collective kind, choice_code code);

#endif
