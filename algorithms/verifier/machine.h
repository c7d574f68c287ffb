/* The symbolic machine that runs the plans. Each lane of each rank is a thread with a vector
 * clock. A rank's passes run one after the other, which is the hardest case for progress; but two
 * lanes learn nothing from each other, which is the hardest case for races. */
#ifndef ALGORITHMS_VERIFIER_MACHINE_H
#define ALGORITHMS_VERIFIER_MACHINE_H

#include "algorithms/verifier/semantics.h"

/* When something happens under the cost model: in rounds, and in bytes. */
typedef struct timing {
    double rounds, bytes;
} timing;

/* What a message or a signal lets its receiver know. */
typedef struct news {
    const uint32_t *known;
    moment at;
    timing timing;
} news;

/* A send or a receive that has been started. */
typedef struct transfer {
    const step *step;
    int rank, lane;
    values data;
    news news;
    struct transfer *partner, *next;
} transfer;

typedef struct signal_record {
    int stage;
    news news;
} signal_record;

/* One rank's part of a frame. */
typedef struct frame_share {
    buffer slot, note;
    signal_record *signals;
    size_t signal_count;
    const section *section; /* NULL until its owner has entered the frame */
    buffer *offered;        /* by its owner, or NULL */
    ptrdiff_t offered_at;
} frame_share;

typedef struct node_state {
    size_t frames_opened;
    int inside; /* ranks that have yet to leave the last frame */
    frame_share *shares;
} node_state;

typedef struct rank_state {
    const plan *plan;
    const section *section; /* NULL once the rank is through */
    size_t pass, frames_entered;
    const step *next; /* NULL between passes */
    uint32_t *known[LANES];
    const uint32_t *snapshot; /* of the running lane's, unless it has learnt something since */
    uint32_t time;
    buffer temporary, scratch;
    transfer **started;
    size_t started_count, sent, received;
    bool has_loans_out; /* it has lent a buffer, and not taken that back yet */
    timing now;
    double sending_until, receiving_until;
} rank_state;

typedef struct machine {
    arena *memory;
    terms terms;
    resources resources;
    int ranks;
    size_t element;
    const shape *shapes;
    const shape *numbered_shapes; /* the real ones, if the plans have numbered blocks */
    /* Only a barrier's proof needs what messages let a rank know. Other plans must keep their
     * shared memory in order by signals alone, which spares a clock for each message. */
    bool messages_tell;
    rank_state *states;
    user_buffers *buffers;
    node_state *nodes;
    transfer **unmatched;     /* by sender and receiver, in the order of their starts */
    uint64_t unmatched_loans; /* the hashes of the stretches that were lent, less those that were
                                 copied */
    proof_result result;
} machine;

static inline int lane_of(const rank_state *state)
{
    return (int)(state->pass % (size_t)section_lanes(state->section));
}

/* What a step returns when it cannot be taken yet. */
extern const char must_wait[];

/* The rank's next step, with the real offsets and lengths in place of numbered blocks and bounds.
 */
const step *machine_cut_step(machine *all, int rank);
/* Takes the rank's next step. Returns NULL, must_wait, or what is wrong. */
const char *machine_step(machine *all, int rank);

#endif
