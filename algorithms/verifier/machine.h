/* The symbolic machine that runs the plans. It is private to verifier.c, steps.c and cutting.c, and
 * lives for one proof. Each lane of each rank is a simulated thread with a vector clock. A rank's
 * passes run one after the other, which is the hardest case for progress. But its two lanes are not
 * ordered with each other, which is the hardest case for races. */
#ifndef ALGORITHMS_VERIFIER_MACHINE_H
#define ALGORITHMS_VERIFIER_MACHINE_H

#include "algorithms/verifier/semantics.h"

/* When something happens under the cost model: in rounds, and in bytes. */
typedef struct timing {
    double rounds, bytes;
} timing;

/* What a message or a signal tells its receiver: the sender's vector clock, and when it was
 * sent. */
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
    buffer *offered;        /* the buffer that its owner has offered, or NULL */
    ptrdiff_t offered_at;
} frame_share;

typedef struct node_state {
    size_t frames_opened;
    int inside; /* ranks that have yet to leave the last frame */
    frame_share *shares;
} node_state;

typedef struct rank_state {
    const plan *plan;
    const section *section; /* points past the last section once the rank has finished */
    size_t pass, frames_entered;
    const step *next; /* NULL between passes */
    uint32_t *known[LANES];
    /* a copy of the running lane's clock; NULL if that has changed since */
    const uint32_t *snapshot;
    uint32_t time;
    buffer temporary, scratch;
    transfer **started;
    size_t started_count, sent, received;
    bool has_open_grants; /* the rank has granted access to a buffer, and not yet revoked it */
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
    const shape *numbered_shapes; /* the real shapes if the plans have numbered blocks, or NULL */
    /* Whether messages carry vector clocks. Only a barrier's proof needs that. Other plans must
     * order their accesses to shared memory by signals alone, which saves a clock for each
     * message. */
    bool messages_tell;
    rank_state *states;
    user_buffers *buffers;
    node_state *nodes;
    /* lists by sender and receiver, in the order in which they were started */
    transfer **unmatched;
    /* The sum of the hashes of the granted ranges, less those of the copied ranges. It must end at
     * 0. */
    uint64_t unmatched_grants;
    proof_result result;
} machine;

static inline int lane_of(const rank_state *state)
{
    return (int)(state->pass % (size_t)section_lanes(state->section));
}

/* What a step returns when it cannot be taken yet. */
extern const char must_wait[];

/* Returns the rank's next step, with the real offsets and lengths in place of numbered blocks and
 * bounds. */
const step *machine_cut_step(machine *all, int rank);
/* Takes the rank's next step. Returns NULL, must_wait, or what is wrong. */
const char *machine_step(machine *all, int rank);

#endif
