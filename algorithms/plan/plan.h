/* A plan is one rank's part of one collective: steps over offsets, with no addresses in it.
 * The executor runs plans, the verifier proves them, and builder.h is for writing them. */
#ifndef ALGORITHMS_PLAN_PLAN_H
#define ALGORITHMS_PLAN_PLAN_H

#include "support/basics.h"
#include "support/rank_set.h"

typedef enum space {
    SPACE_NONE,
    /* These three move on by the section's stride with each pass. */
    SPACE_INPUT,
    SPACE_OUTPUT,
    SPACE_TEMPORARY, /* private memory that lasts the whole call */
    /* These three are new in each pass. */
    SPACE_SCRATCH, /* private */
    SPACE_SLOT,    /* shared; a buffer that its owner leases for the pass */
    SPACE_NOTE,    /* a small slot in the cache lines of its owner's signal */
    /* A stretch of its owner's slot that holds a copy of the owner's input. If the owner has
     * offered that input, it is the input itself instead. It is only read, and only by other ranks.
     */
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
    /* A sum of more than two vectors is one pass over all of them. Each STEP_SUMMAND pushes `from`
     * on a stack, and then adds the two on top `additions` times. The STEP_SUM after `peer` such
     * steps does their work, and writes `to`, which is one of the summands or overlaps none. */
    STEP_SUMMAND,
    STEP_SUM,
    STEP_SEND,    /* starts to send `from` to rank `peer` */
    STEP_RECEIVE, /* starts to receive `to` from rank `peer` */
    STEP_WAIT,    /* for the sends and receives started so far, but for the batches it leaves */
    /* Where only a block's two ends know its length, they compare it by a stamp. `bytes` go from
     * the stamp's writer to its reader, and with.offset the other way. with.owner is the block's
     * number. */
    STEP_STAMP,  /* writes the stamp for rank `peer` into `to` */
    STEP_CHECK,  /* fails the call unless `from` holds that stamp, which is rank `peer`'s */
    STEP_SIGNAL, /* tells the node that this rank has reached `stage` of the pass */
    STEP_AWAIT, /* until local rank `peer` has signalled `stage` or a later one; `from` is read next
                 */
    /* Offers the buffer that begins at `from`, if it lies in the shared heap: writes its heap
     * address, or else 0, at the start of this rank's note. */
    STEP_OFFER,
    STEP_EXPOSE, /* writes the address of `from` into `to` */
    STEP_PULL,   /* to = local rank peer's memory, from.offset past the address in `with` */
    STEP_PUSH,   /* local rank peer's memory, to.offset past the address in `with` = from */
    /* Another process can only copy memory without holes. So the owner names the stretch that local
     * rank `peer` will pull (`from`) or push (`to`), and if that has holes, it goes as a message.
     * It also does if the address in `with`, if any, shows that the peer's side has holes. */
    STEP_GRANT,
    STEP_REVOKE /* waits for those messages */
} step_kind;

/* Whether a step is taken, after a STEP_OFFER. */
typedef enum step_condition { ALWAYS, IF_OFFERED, UNLESS_OFFERED } step_condition;

typedef struct step {
    uint8_t kind;
    bool can_be_overtaken; /* an await, by the collections after it: see collections.h */
    union {
        uint16_t stage;
        uint16_t additions;    /* of a summand */
        uint16_t depth;        /* of a sum's stack */
        uint16_t batch;        /* of a send or receive: see overlap.h */
        uint16_t batches_left; /* a bit for each that a wait leaves under way */
        uint16_t is_exposed;   /* of a pull or push: see STEP_GRANT */
    };
    int peer;
    size_t bytes;
    place to, from, with;
    uint8_t condition; /* of a copy or an await */
    /* For the executor, which fills these in before it first runs the plan. */
    uint8_t actions[3], to_base, from_base, with_base;
} step;

/* Steps that run `passes` times, once for each segment of a long vector. Where they send messages,
 * two passes run at once, as lanes that take turns whenever one has to wait. */
typedef struct section {
    size_t first, end; /* its steps */
    size_t passes, stride;
    size_t scratch_bytes;
    /* A pass of a section with a frame gets a fresh signal, note and slot. All ranks of a node have
     * the same sequence of frames. Others may use a rank's note and slot once it has signalled. */
    bool has_frame, writes_frame, has_messages, has_views;
    ptrdiff_t view_shift; /* from a place in SPACE_VIEW to its place in an offered buffer */
    size_t slot_bytes;    /* as far as this rank's own steps reach into its slot */
    rank_set readers;     /* who awaits its signal, or uses its note or slot */
} section;

typedef struct plan {
    step *steps;
    section *sections;
    size_t step_count, section_count;
    size_t frames; /* of all passes */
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

/* Such a stamp is all zeros. */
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
