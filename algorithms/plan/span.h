/* A *span* is a range of bytes in one of a plan's spaces (plan.h). Builders use spans wherever
 * other code would use a pointer and a length. */
#ifndef ALGORITHMS_PLAN_SPAN_H
#define ALGORITHMS_PLAN_SPAN_H

#include "algorithms/plan/plan.h"

typedef struct span {
    place at;
    size_t bytes;
} span;

#define NO_SPAN ((span){{SPACE_NONE, 0, 0}, 0})

/* Returns up to `bytes` of the span from `offset` on. The result is cut off at the span's end, and
 * may be empty. */
static inline span span_part(span whole, size_t offset, size_t bytes)
{
    offset = smaller(offset, whole.bytes);
    whole.at.offset += (ptrdiff_t)offset;
    whole.bytes = smaller(bytes, whole.bytes - offset);
    return whole;
}

static inline span span_head(span whole, size_t bytes)
{
    return span_part(whole, 0, bytes);
}

static inline bool same_place(place a, place b)
{
    return a.space == b.space && a.owner == b.owner && a.offset == b.offset;
}

#endif
