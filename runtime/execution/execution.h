/* One plan on its way through real memory. executor.h moves it on. */
#ifndef RUNTIME_EXECUTION_EXECUTION_H
#define RUNTIME_EXECUTION_EXECUTION_H

#include "runtime/execution/binding.h"
#include "runtime/execution/operation.h"
#include "runtime/execution/program.h"
#include "runtime/execution/team_transport.h"

#include <stdlib.h>
#include <string.h>

/* A call's place among its team's calls, and a digest of them all up to it. */
typedef struct call_mark {
    uint64_t serial, digest;
} call_mark;

typedef enum fault_kind {
    NO_FAULT,
    FAULT_MEMORY,
    FAULT_OTHER_CALL,   /* the rank's signal has another digest */
    FAULT_OTHER_LENGTH, /* its block has another length */
    FAULT_UNREACHABLE,
    FAULT_PEER_FAILED, /* it allows no more single copies */
    FAULT_COPY_REFUSED /* by the system, for the reason in `error` */
} fault_kind;

typedef struct fault {
    fault_kind kind;
    int rank, error;
} fault;

typedef struct message_batch {
    shim_batch transfers;
    struct typed_message *typed; /* those of them that have holes in the user's memory */
} message_batch;

/* After a plan's own batches come those of the single copies that go as messages instead. */
enum { GRANTED_BATCH = LANE_BATCHES, BORROWED_BATCH, ALL_BATCHES };

/* A pipeline lane runs one pass at a time. */
typedef struct lane {
    const step *next;
    bool is_open;          /* it has its frame, or needs none */
    bool has_offered;      /* since its last STEP_OFFER */
    bool has_overtaken;    /* `next`, by the collections from the ranks in `collected` */
    uint16_t open_batches; /* a bit for each that has messages and was not yet awaited */
    int awaited;           /* the local rank whose signal it saw last, or -1 */
    cell *awaited_cell;
    frame frame;
    char *bases[BASES]; /* for this pass: see binding.h */
    rank_set collected;
    message_batch batches[ALL_BATCHES];
} lane;

static inline bool lane_has_messages_under_way(lane *mine)
{
    for (unsigned open = mine->open_batches; open; open &= open - 1)
        if (!shim_batch_done(&mine->batches[__builtin_ctz(open)].transfers))
            return true;
    return false;
}

typedef struct execution {
    team_transport *team;
    program *program;
    const plan *plan;
    const operation *operation; /* which outlives it */
    call_mark mark;
    const section *section;
    uint64_t next_frame;
    int ring;
    uint32_t signal_digest; /* the mark's, and the length of a bcast that follows its root */
    uint8_t mode; /* a step_mode. All but the first look up the user's memory: see user_memory.h */
    size_t arrived_bytes; /* of the latest message that may be shorter than its room */

    /* From here to the lanes, all starts as zeros. */
    size_t started, finished; /* passes of the section */
    char *private_memory;
    struct staging *staging;       /* or NULL */
    struct shortening *shortening; /* see shorter_blocks.h; or NULL */
    void *spare_room;              /* see execution_spare_room */
    size_t spare_room_bytes;
    const step *outdated_at; /* where the plan has stopped fitting the lengths; or NULL */
    fault fault;
    bool waits_for_credit; /* it has sent to a rank that is thousands of calls behind */
    /* After each advance: */
    bool moved;         /* it took a step */
    bool needs_network; /* it has messages under way */
    atomic_int *futex;  /* that of the rank whose signal alone it awaits, or NULL */

    lane lanes[LANES];
} execution;

/* What a STEP_OFFER has written. */
static inline heap_address cell_offer(const cell *theirs)
{
    heap_address offered;
    memcpy(&offered, theirs->note, sizeof offered);
    return offered;
}

static ALWAYS_INLINE char *lane_address(const execution *active, const lane *mine, place at)
{
    if (at.space < SPACE_SLOT || at.owner == active->team->local_rank)
        return address_at(mine->bases[at.space], at.offset);
    const node_team *node = active->team->node;
    cell *theirs =
        at.owner == mine->awaited ? mine->awaited_cell : frame_cell(node, &mine->frame, at.owner);
    heap_address offered = at.space == SPACE_VIEW ? cell_offer(theirs) : 0;
    if (offered)
        return heap_window_at(active->team->heap_windows, node->headers[at.owner]->owner, offered) +
               active->section->view_shift + at.offset;
    return (at.space == SPACE_NOTE ? theirs->note : cell_slot(node, theirs)) + at.offset;
}

/* Returns false, as a step that cannot be taken does. */
static inline bool execution_fail(execution *active, fault_kind kind, int rank)
{
    active->fault = (fault){kind, rank};
    return false;
}

/* Room to work in, until the next step. Returns NULL after a fault. */
static inline char *execution_spare_room(execution *active, size_t bytes)
{
    if (active->spare_room_bytes < bytes) {
        free(active->spare_room);
        active->spare_room_bytes = bytes;
        if (!(active->spare_room = aligned_alloc(CACHE_LINE, round_up(bytes, CACHE_LINE))))
            execution_fail(active, FAULT_MEMORY, active->team->rank);
    }
    return active->spare_room;
}

#endif
