#include "runtime/execution/executor.h"

#include "algorithms/plan/collections.h"
#include "runtime/execution/private_memory.h"
#include "runtime/execution/reducing.h"
#include "runtime/execution/shorter_blocks.h"
#include "runtime/execution/single_copies.h"
#include "runtime/execution/staging.h"
#include "runtime/execution/stamps.h"
#include "runtime/execution/summing.h"
#include "runtime/execution/transfers.h"
#include "runtime/execution/user_memory.h"
#include "runtime/execution/views.h"
#include "support/system/memcheck.h"
#include "transport/shared_memory/copying.h"
#include "transport/shared_memory/single_copy.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof((cell *)0)->note == NOTE_BYTES, "a note fills its cell");

/* Copies 8 to 16 bytes without calling memcpy. */
static ALWAYS_INLINE void copy_words(char *to, const char *from, size_t bytes)
{
    memcpy(to, from, sizeof(uint64_t));
    memcpy(to + bytes - sizeof(uint64_t), from + bytes - sizeof(uint64_t), sizeof(uint64_t));
}

static NEVER_INLINE void copy_long(const execution *active, space into, void *to, const void *from,
                                   size_t bytes)
{
    copy_way way =
        into == SPACE_SLOT ? active->program->recipe.configuration.copy
        : bytes >= WORTH_STREAMING && into == SPACE_OUTPUT && active->program->streams_output
            ? COPY_STREAMING
            : COPY_VECTORS;
    if (way == COPY_STRING)
        copy_by_string(to, from, bytes);
    else if (way == COPY_STREAMING)
        copy_streaming(to, from, bytes);
    else
        copy_cached(to, from, bytes);
}

static ALWAYS_INLINE void copy_dense(const execution *active, space into, char *to,
                                     const char *from, size_t bytes)
{
    if (bytes - sizeof(uint64_t) <= sizeof(uint64_t))
        copy_words(to, from, bytes);
    else if (bytes < WORTH_OWN_LOOP)
        memcpy(to, from, bytes);
    else
        copy_long(active, into, to, from, bytes);
}

/* Streaming stores must fill whole cache lines, so the data is first packed on the stack. */
static NEVER_INLINE void pack_streaming(char *to, region from)
{
    _Alignas(CACHE_LINE) char packed[16 * KIB];
    for (size_t done = 0; done < from.bytes; done += sizeof packed) {
        size_t bytes = smaller(sizeof packed, from.bytes - done);
        type_map_pack(from.type, from.address, from.offset + done, bytes, packed);
        copy_streaming(to + done, packed, bytes);
    }
}

static NEVER_INLINE void copy_regions(const execution *active, const lane *mine, const step *now)
{
    region to = region_at(active, mine, now->to, now->bytes),
           from = region_at(active, mine, now->from, to.bytes);
    if (!from.bytes)
        return;
    if (to.type && from.type)
        type_map_copy(to.type, to.address, to.offset, from.type, from.address, from.offset,
                      from.bytes);
    else if (to.type)
        type_map_unpack(to.type, to.address, to.offset, from.bytes, from.address);
    else if (from.type && now->to.space == SPACE_SLOT && from.bytes >= WORTH_OWN_LOOP &&
             active->program->recipe.configuration.copy == COPY_STREAMING)
        pack_streaming(to.address, from);
    else if (from.type)
        type_map_pack(from.type, from.address, from.offset, from.bytes, to.address);
    else if (to.address && from.address) /* always, but the analyser cannot tell */
        copy_dense(active, now->to.space, to.address, from.address, from.bytes);
}

/* Valgrind does not see other processes write, so it would take their data for the uninitialised
 * bytes that this rank once put in the same place. */
static NEVER_INLINE void mark_shared_writes_defined(const execution *active, const lane *mine,
                                                    const step *end)
{
    for (const step *done = active->plan->steps + active->section->first; done < end; done++)
        if (done->to.space >= SPACE_SLOT)
            memcheck_mark_defined(lane_address(active, mine, done->to),
                                  done->kind == STEP_STAMP ? STAMP_BYTES : done->bytes);
}

/* Writes or checks a stamp (stamps.h). Returns false after a fault, or if the plan is outdated. */
static NEVER_INLINE bool take_stamp_step(execution *active, const lane *mine, const step *now)
{
    uint64_t stamp = stamp_of(active, now);
    if (now->kind == STEP_CHECK)
        return stamp_at(active, mine, now) == stamp || follow_stamp(active, mine, now);
    memcpy(lane_address(active, mine, now->to), &stamp, sizeof stamp);
    return true;
}

/* Prefetches short data with each poll of its signal, so that both cross between cores at once.
 * Until the signal comes, the cell names the slot that it had one trip round the ring ago, which is
 * usually the same. */
static inline void fetch_early(const node_team *node, const cell *theirs, const step *await)
{
    const char *data = await->from.space == SPACE_SLOT ? cell_slot(node, theirs) : theirs->note;
    for (size_t line = 0; data && line < await->bytes; line += CACHE_LINE)
        __builtin_prefetch(data + await->from.offset + await->bytes - 1 - line);
}

/* Keeps polling a signal that the first look did not find. Returns the peer's cell, or NULL if the
 * step has to wait or has a fault. */
static NEVER_INLINE cell *look_again(execution *active, const lane *mine, const step *await,
                                     patience wait)
{
    const node_team *node = active->team->node;
    for (;; wait.yields ? (void)sched_yield() : spin_once()) {
        cell *theirs = frame_cell(node, &mine->frame, await->peer);
        if (theirs && await->bytes)
            fetch_early(node, theirs, await);
        if (theirs && cell_has_reached(theirs, &mine->frame, await->stage))
            return theirs;
        if (wait.looks-- == 0)
            break;
    }
    active->futex = node_team_futex(node, await->peer);
    /* The cell may lie in a new extension of the pool, which this rank must map first. */
    if (!pool_catch_up(node->pool))
        execution_fail(active, FAULT_MEMORY, active->team->rank);
    return NULL;
}

static ALWAYS_INLINE bool await_signal(execution *active, lane *mine, const step *now,
                                       patience wait, bool uses_slot)
{
    const node_team *node = active->team->node;
    /* Prefetch the next awaited rank's cell, so that the cache misses of consecutive awaits
     * overlap. */
    if (now->with.owner >= 0)
        __builtin_prefetch(likely_cell(node, &mine->frame, now->with.owner));
    cell *theirs = likely_cell(node, &mine->frame, now->peer);
    if (uses_slot && now->bytes)
        fetch_early(node, theirs, now);
    if (!cell_has_reached(theirs, &mine->frame, now->stage) &&
        !(theirs = look_again(active, mine, now, wait)))
        return false;
    mine->awaited = now->peer;
    mine->awaited_cell = theirs;
    if (!cell_has_digest(theirs, active->signal_digest))
        return follow_signal(active, now, theirs);
    /* A slot that the signal refers to may lie in a new extension of the pool. */
    if (!pool_catch_up(node->pool))
        return execution_fail(active, FAULT_MEMORY, active->team->rank);
    if (uses_slot)
        mine->bases[now->to_base] = cell_slot(node, theirs);
    mine->bases[now->to_base + 1] = theirs->note;
    return true;
}

/* Returns false if the step has to wait, or has a fault. */
static NEVER_INLINE bool take_any_step(execution *active, lane *mine, const step *now)
{
    if (now->kind == STEP_COPY) {
        copy_regions(active, mine, now);
    } else if (now->kind == STEP_STAMP || now->kind == STEP_CHECK) {
        return take_stamp_step(active, mine, now);
    } else if (now->kind == STEP_REDUCE || now->kind == STEP_SUM) {
        return (now->kind == STEP_SUM ? add_summands : reduce_regions)(active, mine, now);
    } else if (now->kind == STEP_SIGNAL) {
        frame_signal(active->team->node, &mine->frame, now->stage, active->signal_digest);
        mark_shared_writes_defined(active, mine, now);
    } else if (now->kind == STEP_ZERO) {
        memset(lane_address(active, mine, now->to), 0, now->bytes);
    } else {
        return (now->kind >= STEP_EXPOSE ? take_single_copy_step : take_message_step)(active, mine,
                                                                                      now);
    }
    return true;
}

static NEVER_INLINE bool take_step_among_views(execution *active, lane *mine, const step *now,
                                               patience wait)
{
    if (now->kind == STEP_OFFER) {
        take_offer_step(active, mine, now);
        return true;
    }
    if (now->condition && mine->has_offered != (now->condition == IF_OFFERED))
        return true;
    if (now->kind == STEP_AWAIT)
        return await_signal(active, mine, now, wait, true) && map_offered_buffer(active, mine);
    return take_any_step(active, mine, now) && (now->condition || views_were_sound(active));
}

#define BOUND(which) address_at(mine->bases[now->which##_base], now->which.offset)

/* Returns the first step before `end` that has to wait or has a fault, or else `end`. */
static ALWAYS_INLINE const step *take_steps(execution *active, lane *mine, const step *now,
                                            const step *end, patience wait, size_t mode)
{
    for (; now < end; now++) {
        switch ((action)now->actions[mode]) {
        case COPY_WORDS:
            copy_words(BOUND(to), BOUND(from), now->bytes);
            break;
        case COPY_DENSE:
            copy_dense(active, now->to.space, BOUND(to), BOUND(from), now->bytes);
            break;
        case CALL_KERNEL:
            active->operation->reduction->kernel(BOUND(to), BOUND(from), BOUND(with), now->bytes);
            break;
        case SKIP_SUMMANDS:
            now += now->peer - 1;
            break;
        case SIGNAL:
            frame_signal(active->team->node, &mine->frame, now->stage, active->signal_digest);
            break;
        case AWAIT_NOTE:
            if (!await_signal(active, mine, now, wait, false))
                return now;
            break;
        case AWAIT_SLOT:
            if (!await_signal(active, mine, now, wait, true))
                return now;
            break;
        case STEP_AMONG_VIEWS:
            if (!take_step_among_views(active, mine, now, wait))
                return now;
            break;
        case ANY_STEP:
            if (!take_any_step(active, mine, now))
                return now;
            break;
        default:
            __builtin_unreachable();
        }
    }
    return end;
}

static ALWAYS_INLINE bool open_frame(execution *active, lane *mine, const section *part,
                                     bool is_alone)
{
    node_team *node = active->team->node;
    if (!part->writes_frame)
        return frame_is_in_reach(node, &mine->frame);
    if (!is_alone || part->slot_bytes || !frame_open_note(node, &mine->frame, &part->readers)) {
        opening outcome =
            frame_open(node, &mine->frame, part->slot_bytes, &part->readers, active->mark.serial,
                       active->program->may_hand_off_slots, is_alone);
        if (outcome != FRAME_IS_OPEN)
            return outcome == FRAME_HAS_NO_MEMORY &&
                   execution_fail(active, FAULT_MEMORY, active->team->rank);
        mine->bases[SPACE_SLOT] = mine->frame.slot;
    }
    mine->bases[SPACE_NOTE] = mine->frame.cell->note;
    return true;
}

/* Takes whichever of a series of collections (algorithms/plan/collections.h) are ready. Returns
 * whether all are taken; the lane's `next` is then the step after them. */
static NEVER_INLINE bool collect_in_any_order(execution *active, lane *mine)
{
    const step *end = active->plan->steps + active->section->end, *first = mine->next,
               *missing = NULL;
    if (!mine->has_overtaken)
        mine->collected = (rank_set){0};
    mine->has_overtaken = true;
    for (bool is_last = false; !is_last && !active->fault.kind;) {
        const step *after = collection_end(first, end), *now = first;
        if (!rank_set_has(&mine->collected, first->peer)) {
            now = take_steps(active, mine, now, after, (patience){0}, active->mode);
            if (now == after)
                rank_set_add(&mine->collected, first->peer);
            else if (!missing || active->fault.kind)
                missing = first;
            active->moved |= now == after;
            /* A stamp that calls for another plan may invalidate all later steps. */
            if (now < after && now->kind == STEP_CHECK)
                break;
        }
        is_last = !first->can_be_overtaken;
        first = after;
    }
    mine->next = missing ? missing : first;
    if (missing)
        active->futex = node_team_futex(active->team->node, missing->peer);
    return !(mine->has_overtaken = missing != NULL);
}

/* Tries to go on with a pass that has stopped at a step, by taking collections out of order.
 * Returns whether the pass has finished. */
static NEVER_INLINE bool overtake(execution *active, lane *mine, patience wait)
{
    const step *end = active->plan->steps + active->section->end;
    while (!active->fault.kind && !active->outdated_at &&
           (mine->has_overtaken || mine->next->can_be_overtaken) &&
           collect_in_any_order(active, mine)) {
        const step *before = mine->next;
        mine->next = take_steps(active, mine, before, end, wait, active->mode);
        active->moved |= mine->next != before;
        if (mine->next == end)
            return true;
    }
    return false;
}

/* In the functions below, `is_short` says that the execution is just starting, and that its plan is
 * a short one with dense buffers (see program.h). It is a constant, so the compiler leaves out all
 * that such a call does not need. */

/* Returns whether the lane's pass has finished. */
static ALWAYS_INLINE bool advance_lane(execution *active, lane *mine, const section *part,
                                       patience wait, bool is_short)
{
    if ((is_short || !mine->is_open) &&
        !(mine->is_open = open_frame(active, mine, part, wait.is_alone)))
        return false;
    if (is_short || !mine->has_overtaken) {
        const step *before = mine->next, *end = active->plan->steps + part->end;
        mine->next =
            take_steps(active, mine, before, end, wait, is_short ? DENSE_MODE : active->mode);
        /* A lane that has finished is advanced again until the older lane has finished too. */
        active->moved |= mine->next != before;
        if (mine->next == end)
            return true;
    }
    return overtake(active, mine, wait);
}

static ALWAYS_INLINE void start_pass(execution *active, const section *part, size_t lane_index,
                                     bool is_short)
{
    lane *mine = &active->lanes[lane_index];
    size_t shift = is_short ? 0 : active->started * part->stride;
    bool has_frame = is_short || part->has_frame;
    active->started++;
    mine->next = active->plan->steps + (is_short ? 0 : part->first);
    mine->bases[SPACE_INPUT] = address_at(active->operation->input, (ptrdiff_t)shift);
    mine->bases[SPACE_OUTPUT] = address_at(active->operation->output, (ptrdiff_t)shift);
    if (!is_short && active->private_memory) {
        mine->bases[SPACE_TEMPORARY] = active->private_memory + shift;
        mine->bases[SPACE_SCRATCH] = active->private_memory + active->plan->temporary_bytes +
                                     lane_index * part->scratch_bytes;
    }
    mine->is_open = !has_frame;
    mine->awaited = -1;
    if (has_frame)
        frame_locate(active->team->node, is_short ? SHORT_RING : active->ring, active->next_frame++,
                     &mine->frame);
}

static ALWAYS_INLINE void finish_pass(execution *active, lane *mine, const section *part,
                                      bool is_short)
{
    node_team *node = active->team->node;
    active->finished++;
    if (is_short)
        mine->frame.ring = SHORT_RING;
    else if (!part->has_frame)
        return;
    else if (active->mode == MEMCHECK_MODE)
        mark_shared_writes_defined(active, mine, mine->next);
    if (mine->awaited >= 0 && cell_handoff_bits(mine->awaited_cell))
        frame_accept_handoff(node, mine->awaited_cell);
    frame_leave(node, &mine->frame);
    if (part->writes_frame)
        frame_fetch_next(node, &mine->frame, part->slot_bytes);
}

/* Advances a section that has no message steps. Returns whether it has finished. */
static ALWAYS_INLINE bool advance_on_node(execution *active, const section *part, patience wait,
                                          bool is_short)
{
    lane *mine = active->lanes;
    do {
        if (is_short || active->started == active->finished)
            start_pass(active, part, 0, is_short);
        if (!advance_lane(active, mine, part,
                          !is_short && mine->open_batches ? (patience){0} : wait, is_short)) {
            active->needs_network = mine->open_batches;
            if (active->needs_network)
                active->futex = NULL;
            return false;
        }
        finish_pass(active, mine, part, is_short);
    } while (!is_short && active->finished < part->passes);
    return true;
}

static NEVER_INLINE bool advance_networked_lane(execution *active, lane *mine)
{
    bool through = advance_lane(active, mine, active->section, (patience){0}, false);
    /* The network must be polled even while the lane awaits a signal, since the awaited rank may be
     * waiting for one of this lane's messages. */
    active->needs_network |=
        !through && (mine->next->kind == STEP_WAIT || mine->open_batches >> GRANTED_BATCH ||
                     lane_has_messages_under_way(mine));
    return through;
}

/* Advances a section that has messages. Its passes start, take their frames and finish in order. */
static NEVER_INLINE bool advance_with_messages(execution *active)
{
    const section *part = active->section;
    size_t last_lane = (size_t)section_lanes(part) - 1;
    while (active->finished < part->passes) {
        while (active->started < part->passes && active->started - active->finished <= last_lane)
            start_pass(active, part, active->started & last_lane, false);
        lane *oldest = &active->lanes[active->finished & last_lane];
        if (!advance_networked_lane(active, oldest)) {
            if (!active->fault.kind && oldest->is_open && active->started - active->finished > 1)
                advance_networked_lane(active, &active->lanes[(active->finished + 1) & last_lane]);
            active->futex = NULL;
            return false;
        }
        finish_pass(active, oldest, part, false);
    }
    return true;
}

/* Gets the plan's private memory, and stages an overlapping input. Returns false after a fault. */
static NEVER_INLINE bool take_memory(execution *active)
{
    size_t bytes = active->plan->private_bytes;
    if (bytes && !active->private_memory)
        active->private_memory = private_memory_take(&active->team->spare_memory, bytes);
    return ((!bytes || active->private_memory) &&
            (!execution_needs_staging(active) || staging_begin(active))) ||
           execution_fail(active, FAULT_MEMORY, active->team->rank);
}

static NEVER_INLINE void return_memory(execution *active)
{
    if (active->private_memory)
        private_memory_return(&active->team->spare_memory, active->private_memory,
                              active->plan->private_bytes);
    if (active->staging)
        staging_end(active);
    if (active->shortening)
        shortening_free(active);
    free(active->spare_room);
}

static ALWAYS_INLINE bool is_through(const execution *active)
{
    return active->section == active->plan->sections + active->plan->section_count;
}

/* Takes the current section as far as it goes. Returns whether the execution can go on. */
static ALWAYS_INLINE bool advance_section(execution *active, patience wait)
{
    const section *part = active->section;
    if (active->outdated_at || !(part->has_messages ? advance_with_messages(active)
                                                    : advance_on_node(active, part, wait, false)))
        return active->outdated_at && execution_replan(active);
    active->started = active->finished = 0;
    active->section = part + 1;
    return true;
}

static ALWAYS_INLINE bool let_go(execution *active)
{
    if ((uintptr_t)active->private_memory | (uintptr_t)active->staging |
        (uintptr_t)active->shortening | (uintptr_t)active->spare_room)
        return_memory(active);
    return true;
}

static NEVER_INLINE bool advance(execution *active, patience wait)
{
    if ((active->plan->private_bytes || execution_needs_staging(active)) && !take_memory(active))
        return false;
    while (!is_through(active))
        if (!advance_section(active, wait))
            return false;
    return let_go(active);
}

bool execution_advance(execution *active, unsigned spins)
{
    active->moved = active->needs_network = false;
    active->futex = NULL;
    return advance(active, (patience){(uint16_t)spins});
}

static ALWAYS_INLINE void begin(execution *active, bool is_short)
{
    const plan *steps = active->plan = active->program->plan;
    active->section = steps->sections;
    active->mode = is_short ? DENSE_MODE
                   : active->team->under_memcheck
                       ? MEMCHECK_MODE
                       : active->program->is_numbered || active->operation->types;
    active->signal_digest = signal_digest_of(active);
    active->arrived_bytes = active->operation->bytes;
    /* Clear in two parts, since GCC would clear the whole with a string instruction, which is slow
     * to start. */
    memset(&active->started, 0, offsetof(execution, outdated_at) - offsetof(execution, started));
    memset(&active->outdated_at, 0, offsetof(execution, lanes) - offsetof(execution, outdated_at));
    for (int i = 0; i < LANES; i++) {
        active->lanes[i].has_overtaken = false;
        active->lanes[i].open_batches = 0;
    }
    if (is_short || steps->frames)
        active->ring =
            frames_reserve(active->team->node, is_short ? 1 : steps->frames, &active->next_frame);
}

NEVER_INLINE void execution_begin(execution *active)
{
    begin(active, false);
}

bool execution_start(execution *active, patience wait)
{
    if (!active->program->is_short || active->operation->types || active->team->under_memcheck) {
        execution_begin(active);
        return advance(active, wait);
    }
    begin(active, true);
    return advance_on_node(active, active->section, wait, true) && let_go(active);
}

void execution_abandon(execution *active)
{
    team_transport *team = active->team;
    if (team->node)
        single_copies_forbid(team->node);
    for (int i = 0; i < LANES; i++)
        messages_abandon(active, &active->lanes[i]);
    if (active->staging)
        staging_abandon(active);
    if (active->private_memory)
        private_memory_retire(active->private_memory);
    if (active->shortening)
        shortening_free(active);
    free(active->spare_room);
}

lane *execution_oldest_lane(execution *active)
{
    return active->started > active->finished
               ? &active->lanes[active->finished % (size_t)section_lanes(active->section)]
               : NULL;
}
