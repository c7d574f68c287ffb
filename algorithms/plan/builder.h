/* Writing a plan. Nothing here can fail as far as an algorithm sees: without memory the plan is
 * given up as a whole. Steps on no bytes, and copies onto themselves, are left out. */
#ifndef ALGORITHMS_PLAN_BUILDER_H
#define ALGORITHMS_PLAN_BUILDER_H

#include "algorithms/plan/span.h"

typedef struct builder builder;

/* Has `write` add the steps. Returns a plan to free(), or NULL without memory. */
plan *plan_write(void (*write)(builder *plan, const void *context), const void *context);

/* Zeroed memory for the algorithm's own arrays. It lasts until the plan is written. */
void *builder_array(builder *plan, size_t count, size_t each);

/* Private memory: inside a loop over segments for one pass, otherwise for the whole call. */
span plan_scratch(builder *plan, size_t bytes);

/* These move as many bytes as `from` or `left` has. */
void plan_copy(builder *plan, span to, span from);
void plan_reduce(builder *plan, span to, span left, span right);
void plan_zero(builder *plan, span to);

/* One operand of a sum, in postfix form: see STEP_SUMMAND. */
typedef struct summand {
    span data;
    int additions;
} summand;

/* Any number of summands, each as long as `to`. sums.h is the convenient way to this. */
void plan_sum(builder *plan, span to, const summand *summands, int count);

/* One rank of a pair writes a stamp, and the other checks it. Each gives the bytes that it sends to
 * the other and receives from it. */
void plan_stamp(builder *plan, span stamp, int rank, size_t sent, size_t received);
void plan_check(builder *plan, span stamp, int rank, size_t sent, size_t received);
/* The same for one edge, whose block has this number here. */
void plan_stamp_edge(builder *plan, span stamp, int rank, int block, size_t sent);
void plan_check_edge(builder *plan, span stamp, int rank, int block, size_t received);

/* Messages between two ranks match in order. Their spans are busy until the next plan_wait, or the
 * end of the pass. No send may count on being buffered. */
void plan_send(builder *plan, span data, int rank);
void plan_receive(builder *plan, span data, int rank);
void plan_wait(builder *plan);
/* As plan_wait if a receive is among them; sends alone are left under way. */
void plan_wait_for_receives(builder *plan);
/* A send, a receive and a wait. */
void plan_exchange(builder *plan, span sent, int to, span received, int from);
/* A message without data. */
void plan_send_token(builder *plan, int rank);
void plan_receive_token(builder *plan, int rank);

/* Shared memory. node/node.h is the convenient way to these. */
void plan_frame(builder *plan, int own_local_rank);
/* Names a rank that awaits this one in the frame, or uses its note or slot. They are reused only
 * when all such ranks have left the frame. */
void plan_add_reader(builder *plan, int local_rank);
void plan_add_all_readers(builder *plan);
/* Makes the own slot hold this, though no step of this rank's uses it. */
void plan_reserve(builder *plan, span own);
void plan_signal(builder *plan, int stage);
void plan_await(builder *plan, int local_rank, int stage);
/* Shared buffers. node/views.h is the convenient way to these. */
void plan_offer(builder *plan, space buffer);
void plan_copy_unless_offered(builder *plan, span to, span from);
/* `copy` lies in a slot, and `original` in this rank's own buffer as it does in the others'. All
 * views of a pass must be as far from their originals. */
span plan_view(builder *plan, span copy, span original);
void plan_await_if_offered(builder *plan, int local_rank, int stage);

void plan_expose(builder *plan, span address, span data);
void plan_pull(builder *plan, span to, int local_rank, span address, size_t offset,
               bool is_exposed);
void plan_push(builder *plan, span from, int local_rank, span address, size_t offset,
               bool is_exposed);
/* Each pull or push of a rank's needs one of these on the other, before that waits for it. Those of
 * one pair and direction match in order. `their_address` is where the copier has exposed its own
 * side, if its copy `is_exposed`, and else NO_SPAN. */
void plan_grant_pull(builder *plan, span data, int local_rank, span their_address);
void plan_grant_push(builder *plan, span room, int local_rank, span their_address);

/* The steps between these two run `passes` times. segments.h is the convenient way to them. */
void plan_repeat(builder *plan, size_t passes, size_t stride);
void plan_end_repeat(builder *plan);
bool plan_is_repeating(const builder *plan);

#endif
