/* Cutting a long call into segments, so that neither scratch nor the plan grows with its length:
 *
 *     for (segments each = segments_of(plan, call, bytes); segments_next(&each);)
 *         ... write the steps for each.call ...
 *
 * The body is written once for all segments of one shape. Where the call has blocks, a segment is
 * the same stretch of every block. Inside another such loop, there is one segment: the whole. */
#ifndef ALGORITHMS_CALL_SEGMENTS_H
#define ALGORITHMS_CALL_SEGMENTS_H

#include "algorithms/call/algorithm.h"

typedef struct segments {
    call call;    /* the whole call, narrowed to the first segment of this shape */
    size_t width; /* its longest vector or block */
    builder *plan;
    const struct call *whole;
    size_t limit, next;
    bool nested;
} segments;

segments segments_of(builder *plan, const call *whole, size_t limit);
bool segments_next(segments *each);

/* The configuration's segment, or else one that keeps so many copies within the scratch aim. */
size_t segment_for(const call *call, int copies);
/* The same for a pipeline, which is better off with short segments. */
size_t segment_for_chain(const workload *work, const configuration *how);
/* Whether the configuration's segment cuts the call, but not into crumbs. */
bool segment_cuts_usefully(const workload *work, const configuration *how);
/* Rounded down to whole elements, but at least one. */
size_t whole_elements(size_t bytes, size_t element);

#endif
