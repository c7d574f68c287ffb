/* The interface through which an algorithm writes a plan (plan.h): most functions append one step.
 * A builder exists only during plan_write, and belongs to the calling thread. No function returns
 * an error: if memory runs out, the builder leaves the algorithm by longjmp, so an algorithm must
 * allocate only with builder_array. Steps on no bytes, and copies onto themselves, are left out. */
#ifndef ALGORITHMS_PLAN_BUILDER_H
#define ALGORITHMS_PLAN_BUILDER_H

#include "algorithms/plan/span.h"

typedef struct builder builder;

/* Calls `write` to add the steps. Returns a plan to free(), or NULL without memory. */
plan *plan_write(void (*write)(builder *plan, const void *context), const void *context);

/* Zeroed memory for the algorithm's own arrays. It lasts until the plan is written. */
void *builder_array(builder *plan, size_t count, size_t each);

/* Reserves private memory for the running plan. It lasts for one pass if called inside a loop over
 * segments, and otherwise for the whole call. */
span plan_scratch(builder *plan, size_t bytes);

/* plan_copy and plan_reduce take their length from `from` and `left`. */
void plan_copy(builder *plan, span to, span from);
void plan_reduce(builder *plan, span to, span left, span right);
void plan_zero(builder *plan, span to);

/* One operand of a sum, in postfix form: see STEP_SUMMAND. */
typedef struct summand {
    span data;
    int additions;
} summand;

/* Adds any number of summands, each as long as `to`. Builders normally use call/sums.h instead. */
void plan_sum(builder *plan, span to, const summand *summands, int count);

/* A *stamp* lets the two ends of a block compare its length (see STEP_STAMP). One rank of the pair
 * writes it, and the other checks it. Each gives the bytes that it sends to `rank` and receives
 * from it. */
void plan_stamp(builder *plan, span stamp, int rank, size_t sent, size_t received);
void plan_check(builder *plan, span stamp, int rank, size_t sent, size_t received);
/* Like plan_stamp and plan_check, for one edge of a graph. `block` is the edge's block on this
 * rank. */
void plan_stamp_edge(builder *plan, span stamp, int rank, int block, size_t sent);
void plan_check_edge(builder *plan, span stamp, int rank, int block, size_t received);

/* Non-blocking messages. Those between two ranks match in order. Their spans are busy until the
 * next plan_wait, or the end of the pass. A plan must not rely on a send being buffered. */
void plan_send(builder *plan, span data, int rank);
void plan_receive(builder *plan, span data, int rank);
void plan_wait(builder *plan);
/* Calls plan_wait if a receive is outstanding. If only sends are, it leaves them under way. */
void plan_wait_for_receives(builder *plan);
/* A send, a receive and a wait. */
void plan_exchange(builder *plan, span sent, int to, span received, int from);
/* A message without data. */
void plan_send_token(builder *plan, int rank);
void plan_receive_token(builder *plan, int rank);

/* Gives the current section a frame, which all steps on shared memory need. Outside plan_repeat, it
 * first starts a new section. Builders normally use node/node.h instead. */
void plan_frame(builder *plan, int own_local_rank);
/* Declares a reader: a rank that awaits this one in the frame, or uses its note or slot. The note
 * and slot are reused only when all readers have left the frame. */
void plan_add_reader(builder *plan, int local_rank);
void plan_add_all_readers(builder *plan);
/* Makes this rank's slot long enough to hold `own`, even if none of this rank's steps touches
 * it. */
void plan_reserve(builder *plan, span own);
void plan_signal(builder *plan, int stage);
void plan_await(builder *plan, int local_rank, int stage);
/* Steps on buffers that may lie in the shared heap. Builders normally use node/views.h instead. */
void plan_offer(builder *plan, space buffer);
void plan_copy_unless_offered(builder *plan, span to, span from);
/* Returns a view (SPACE_VIEW) of a peer's input. `copy` is the place in a slot that holds it if it
 * is not offered. `original` is the same range in this rank's own buffer. All views of a pass must
 * have the same offset between copy and original. */
span plan_view(builder *plan, span copy, span original);
void plan_await_if_offered(builder *plan, int local_rank, int stage);

void plan_expose(builder *plan, span address, span data);
void plan_pull(builder *plan, span to, int local_rank, span address, size_t offset,
               bool is_exposed);
void plan_push(builder *plan, span from, int local_rank, span address, size_t offset,
               bool is_exposed);
/* Grants a peer access to a buffer. For each pull or push, the buffer's owner must add a grant
 * before it waits for that copy. The grants and copies of one pair and direction match in order.
 * `their_address` is where the peer has exposed its own side, if its copy `is_exposed`, and
 * otherwise NO_SPAN. */
void plan_grant_pull(builder *plan, span data, int local_rank, span their_address);
void plan_grant_push(builder *plan, span room, int local_rank, span their_address);

/* The steps between plan_repeat and plan_end_repeat form a section that runs `passes` times.
 * Builders normally use call/segments.h instead. */
void plan_repeat(builder *plan, size_t passes, size_t stride);
void plan_end_repeat(builder *plan);
bool plan_is_repeating(const builder *plan);

#endif
