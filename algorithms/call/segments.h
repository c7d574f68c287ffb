/* Lets a builder cut a long call into *segments*, so that neither its scratch nor its plan grows
 * with the call's length:
 *
 *     for (segments each = segments_of(plan, call, bytes); segments_next(&each);)
 *         ... write the steps for each.call ...
 *
 * The body runs once for all segments of one shape, and becomes one section of the plan. If the
 * call has blocks, a segment is the same range of every block. Inside another such loop, there is
 * just one segment: the whole call. The loop must run to its end. */
#ifndef ALGORITHMS_CALL_SEGMENTS_H
#define ALGORITHMS_CALL_SEGMENTS_H

#include "algorithms/call/algorithm.h"

typedef struct segments {
    call call;    /* the whole call, narrowed to the first segment of this shape */
    size_t width; /* the longest vector or block in `call` */
    builder *plan;
    const struct call *whole;
    size_t limit, next;
    bool nested;
} segments;

segments segments_of(builder *plan, const call *whole, size_t limit);
bool segments_next(segments *each);

/* Returns the configuration's segment size. If that is unset, returns one at which `copies`
 * segments fit in about 2 MiB of scratch. */
size_t segment_for(const call *call, int copies);
/* Returns the segment size for a pipeline, whose default is shorter. */
size_t segment_for_chain(const workload *work, const configuration *how);
/* Whether the configuration's segment is worth measuring: at least 4 KiB, and between 1/64 of the
 * call's length and 4 times that length. */
bool segment_cuts_usefully(const workload *work, const configuration *how);
/* Rounds `bytes` down to whole elements, but to no less than one. */
size_t whole_elements(size_t bytes, size_t element);

#endif
