/* A *plan* is one rank's part of one collective call: a list of steps over offsets in a few
 * *spaces*. It holds no addresses, so it can be cached and run again on other buffers. Algorithms
 * write plans through builder.h, the executor runs them, and the verifier proves them. A plan is
 * one block from malloc.
 *
 * The steps are grouped into *sections*. A section runs once for each segment of the data, and each
 * such run is a *pass*. Frames, slots, notes and signals are explained in
 * transport/shared_memory/frames.h. */
#ifndef ALGORITHMS_PLAN_PLAN_H
#define ALGORITHMS_PLAN_PLAN_H

#include "support/basics.h"
#include "support/rank_set.h"

typedef enum space {
    SPACE_NONE,
    /* Offsets in the input, the output and the temporary space advance by the section's stride with
     * each pass. */
    SPACE_INPUT,
    SPACE_OUTPUT,
    SPACE_TEMPORARY, /* private memory that lasts the whole call */
    /* Each pass has its own scratch, slots and notes. */
    SPACE_SCRATCH, /* private */
    SPACE_SLOT,    /* shared; a buffer that its owner leases for the pass */
    SPACE_NOTE,    /* a small slot in the cache lines of its owner's signal */
    /* A range of another rank's input, which may only be read. It is the input itself if its owner
     * has offered it, and otherwise a copy in the owner's slot. */
    SPACE_VIEW,
    SPACES
} space;

enum { NOTE_BYTES = 112, NOTE_ALIGNMENT = 16, LANES = 2, LANE_BATCHES = 4, STAMP_BYTES = 8 };

typedef struct place {
    space space;
    int owner; /* of a slot or note: the rank's index on its node */
    ptrdiff_t offset;
} place;

typedef enum step_kind {
    STEP_COPY,   /* to = from */
    STEP_ZERO,   /* to = 0 */
    STEP_REDUCE, /* to = from op with; `to` is one of them or overlaps neither */
    /* A sum of more than two vectors is written in postfix form, and computed in one sweep. Each
     * STEP_SUMMAND pushes `from` on a stack, and then adds the top two entries `additions` times.
     * The STEP_SUM that follows `peer` such steps does their work, and writes `to`, which is one of
     * the summands or overlaps none. */
    STEP_SUMMAND,
    STEP_SUM,
    STEP_SEND,    /* starts to send `from` to rank `peer` */
    STEP_RECEIVE, /* starts to receive `to` from rank `peer` */
    STEP_WAIT,    /* waits for the messages started so far, except those in `batches_left` */
    /* Where only a block's two ends know its length, they compare it by a *stamp*. `bytes` is the
     * length that the stamp's writer sends to its reader, and with.offset the length that goes the
     * other way. with.owner is the block's number. */
    STEP_STAMP,  /* writes the stamp for rank `peer` into `to` */
    STEP_CHECK,  /* fails the call unless `from` holds the expected stamp from rank `peer` */
    STEP_SIGNAL, /* tells the node that this rank has reached `stage` of the pass */
    /* Waits until local rank `peer` has signalled `stage` or a later one. `from` is a hint of what
     * is read next. */
    STEP_AWAIT,
    /* Offers the buffer that begins at `from`, if it lies in the shared heap: writes its heap
     * address, or else 0, at the start of this rank's note. */
    STEP_OFFER,
    STEP_EXPOSE, /* writes the address of `from` into `to` */
    /* Copies to `to` from the memory of local rank `peer`, at the address in `with` plus
     * from.offset. */
    STEP_PULL,
    /* Copies `from` to the memory of local rank `peer`, at the address in `with` plus to.offset. */
    STEP_PUSH,
    /* Grants local rank `peer` access to the range that it will pull (`from`) or push (`to`).
     * Another process can only copy memory without holes, so if the range has holes, it goes as a
     * message instead. It also does if `with` is set, and the address there shows that the peer's
     * side has holes. */
    STEP_GRANT,
    STEP_REVOKE /* waits for the messages that grants have started */
} step_kind;

/* Whether a step runs, depending on the outcome of this rank's STEP_OFFER. */
typedef enum step_condition { ALWAYS, IF_OFFERED, UNLESS_OFFERED } step_condition;

typedef struct step {
    uint8_t kind;
    bool can_be_overtaken; /* for an await: later collections may run first (collections.h) */
    union {
        uint16_t stage;
        uint16_t additions;    /* of a summand */
        uint16_t depth;        /* of a sum: how deep its stack gets */
        uint16_t batch;        /* of a send or receive: see overlap.h */
        uint16_t batches_left; /* of a wait: a bit for each batch that it leaves under way */
        uint16_t is_exposed;   /* of a pull or push: see STEP_GRANT */
    };
    int peer;
    size_t bytes;
    place to, from, with;
    uint8_t condition; /* of a copy or an await */
    /* The executor fills in the remaining fields before it first runs the plan. */
    uint8_t actions[3], to_base, from_base, with_base;
} step;

/* Steps that run `passes` times, once for each segment of a long vector. If they send messages, two
 * passes may be under way at once, each in its own *lane*. The executor switches lanes whenever one
 * has to wait. */
typedef struct section {
    size_t first, end; /* the range of the section's steps */
    size_t passes, stride;
    size_t scratch_bytes;
    /* Each pass of a section with a frame gets a fresh signal, note and slot. All ranks of a node
     * must have the same sequence of frames. Other ranks may use a rank's note and slot only after
     * it has signalled. */
    bool has_frame, writes_frame, has_messages, has_views;
    ptrdiff_t view_shift; /* converts an offset in SPACE_VIEW to one in an offered buffer */
    size_t slot_bytes;    /* how much of its own slot this rank needs */
    rank_set readers;     /* the ranks that await this rank's signal, or use its note or slot */
} section;

typedef struct plan {
    step *steps;
    section *sections;
    size_t step_count, section_count;
    size_t frames; /* the total over all passes */
    size_t temporary_bytes;
    size_t private_bytes; /* the temporary space, and after it the scratch of every lane */
} plan;

typedef struct stamp_lengths {
    size_t from_writer, to_writer;
} stamp_lengths;

static inline stamp_lengths stamp_lengths_of(const step *stamping)
{
    return (stamp_lengths){stamping->bytes, (size_t)stamping->with.offset};
}

/* Whether both of a stamp's lengths are 0. Such a stamp is all zeros. */
static inline bool step_stamps_nothing(const step *stamping)
{
    return stamping->bytes == 0 && stamping->with.offset == 0;
}

static inline bool wait_leaves(const step *wait, unsigned batch)
{
    return wait->batches_left >> batch & 1;
}

static inline int section_lanes(const section *part)
{
    return part->has_messages && part->passes > 1 ? LANES : 1;
}

static inline size_t plan_bytes(const plan *built)
{
    return sizeof *built + built->step_count * sizeof(step) +
           built->section_count * sizeof(section);
}

#endif
