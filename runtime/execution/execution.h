/* The state of one call while its plan runs. The caller of executor.h owns the structure, and the
 * files of this folder that perform the steps share it. Only one thread at a time may use an
 * execution.
 *
 * A plan consists of sections. A "pass" is one repetition of a section, for one segment of the
 * data. A "lane" runs one pass at a time, and a section with messages may use two lanes to overlap
 * its passes. */
#ifndef RUNTIME_EXECUTION_EXECUTION_H
#define RUNTIME_EXECUTION_EXECUTION_H

#include "runtime/execution/binding.h"
#include "runtime/execution/operation.h"
#include "runtime/execution/program.h"
#include "runtime/execution/team_transport.h"

#include <stdlib.h>
#include <string.h>

/* A call's position among its team's calls, and a digest of all those calls up to this one. */
typedef struct call_mark {
    uint64_t serial, digest;
} call_mark;

typedef enum fault_kind {
    NO_FAULT,
    FAULT_MEMORY,
    FAULT_OTHER_CALL,   /* the peer's signal has another digest */
    FAULT_OTHER_LENGTH, /* the peer's block has another length */
    FAULT_UNREACHABLE,
    FAULT_PEER_FAILED, /* the peer's call has failed, so its memory may not be read */
    FAULT_COPY_REFUSED /* the kernel refused a single copy; `error` has the errno */
} fault_kind;

typedef struct fault {
    fault_kind kind;
    int rank, error;
} fault;

typedef struct message_batch {
    shim_batch transfers;
    struct typed_message *typed; /* those of its messages that have holes in the user's memory */
} message_batch;

/* Two more batches follow a plan's own. They hold the messages that replace single copies: the
 * first on the rank that grants access to its block, and the second on the rank that would have
 * copied it. */
enum { GRANTED_BATCH = LANE_BATCHES, ACCESSED_BATCH, ALL_BATCHES };

/* The state of one pass. */
typedef struct lane {
    const step *next;
    bool is_open;          /* the pass has its frame, or needs none */
    bool has_offered;      /* its last STEP_OFFER offered a buffer in the shared heap */
    bool has_overtaken;    /* the steps for the ranks in `collected` were taken ahead of `next` */
    uint16_t open_batches; /* a bit for each batch that has messages and was not yet awaited */
    int awaited;           /* the local rank whose signal the lane saw last, or -1 */
    cell *awaited_cell;
    frame frame;
    char *bases[BASES]; /* this pass's base addresses: see binding.h */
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
    const operation *operation; /* must outlive the execution */
    call_mark mark;
    const section *section;
    uint64_t next_frame;
    int ring;
    uint32_t signal_digest; /* the mark's digest, plus a bcast's length if it follows its root */
    uint8_t mode;           /* a step_mode (binding.h) */
    size_t arrived_bytes;   /* the length of the last message that could be shorter than posted */

    /* Everything from here up to `lanes` starts as zeros. */
    size_t started, finished; /* counts of the current section's passes */
    char *private_memory;
    struct staging *staging;       /* NULL unless the input overlaps the output: see staging.h */
    struct shortening *shortening; /* NULL unless a block came short: see shorter_blocks.h */
    void *spare_room;              /* see execution_spare_room */
    size_t spare_room_bytes;
    const step *outdated_at; /* the step at which the plan stopped fitting the lengths, or NULL */
    fault fault;
    bool waits_for_credit; /* a send is waiting for a receiver that has fallen far behind */
    /* The next three fields tell the caller how to wait after an advance. */
    bool moved;         /* a step was taken */
    bool needs_network; /* messages are under way */
    atomic_int *futex;  /* set if it waits only for one rank's signal: that rank's futex */

    lane lanes[LANES];
} execution;

/* The heap address that a rank's STEP_OFFER has written to its cell, or 0 if it offers nothing. */
static inline heap_address cell_offer(const cell *theirs)
{
    heap_address offered;
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an awaited cell exists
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

/* Records a fault. Returns false, so that a step can return the result. */
static inline bool execution_fail(execution *active, fault_kind kind, int rank)
{
    active->fault = (fault){kind, rank};
    return false;
}

/* Returns scratch memory that is valid until the next step. If out of memory, records a fault and
 * returns NULL. */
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
