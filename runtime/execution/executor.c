#include "runtime/execution/executor.h"

#include "algorithms/collections.h"
#include "runtime/execution/private_memory.h"
#include "runtime/execution/reducing.h"
#include "runtime/execution/shorter_blocks.h"
#include "runtime/execution/single_copies.h"
#include "runtime/execution/staging.h"
#include "runtime/execution/stamps.h"
#include "runtime/execution/summing.h"
#include "runtime/execution/transfers.h"
#include "runtime/execution/user_memory.h"
#include "support/memcheck.h"
#include "transport/shared_memory/copying.h"
#include "transport/shared_memory/single_copy.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof((cell *)0)->note == NOTE_BYTES, "a note fills its cell");

#define WORTH_FETCHING_EARLY 512
#define NOTE_BESIDE_SIGNAL (CACHE_LINE - offsetof(cell, note))

/* A number or two is moved without a call. */
static ALWAYS_INLINE void copy_short(char *to, const char *from, size_t bytes)
{
    if (bytes - sizeof(uint64_t) > sizeof(uint64_t)) {
        memcpy(to, from, bytes);
        return;
    }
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
    if (bytes < WORTH_OWN_LOOP)
        copy_short(to, from, bytes);
    else
        copy_long(active, into, to, from, bytes);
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
    else if (from.type)
        type_map_pack(from.type, from.address, from.offset, from.bytes, to.address);
    else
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

/* Returns false after a fault, or if the plan is outdated. */
static NEVER_INLINE bool take_stamp_step(execution *active, const lane *mine, const step *now)
{
    uint64_t stamp = stamp_of(active, now);
    if (now->kind == STEP_CHECK)
        return stamp_at(active, mine, now) == stamp || follow_stamp(active, mine, now);
    memcpy(lane_address(active, mine, now->to), &stamp, sizeof stamp);
    return true;
}

/* Short data is asked for with each look at its signal, so that both cross between cores at once.
 * Until the signal comes, the cell names the slot of a lap before, which is usually the same. */
static inline void fetch_early(const node_team *node, const cell *theirs, const step *await)
{
    if (await->bytes <= (await->from.space == SPACE_NOTE ? NOTE_BESIDE_SIGNAL : 0) ||
        await->bytes > WORTH_FETCHING_EARLY)
        return;
    const char *data = await->from.space == SPACE_SLOT ? cell_slot(node, theirs) : theirs->note;
    for (size_t line = 0; data && line < await->bytes; line += CACHE_LINE)
        __builtin_prefetch(data + await->from.offset + await->bytes - 1 - line);
}

static NEVER_INLINE bool stop_awaiting(execution *active, int local_rank)
{
    const node_team *node = active->team->node;
    active->futex = node_team_futex(node, local_rank);
    /* The cell may lie in a new extension. */
    return !pool_catch_up(node->pool) && execution_fail(active, FAULT_MEMORY, active->team->rank);
}

static ALWAYS_INLINE bool await_signal(execution *active, lane *mine, const step *now,
                                       patience wait)
{
    const node_team *node = active->team->node;
    cell *theirs;
    /* So that the misses of a row of awaits overlap. */
    if (now->with.owner >= 0)
        __builtin_prefetch(cell_in(node, node->headers[now->with.owner], &mine->frame));
    for (;; wait.yields ? (void)sched_yield() : spin_once()) {
        if ((theirs = frame_cell(node, &mine->frame, now->peer))) {
            fetch_early(node, theirs, now);
            if (cell_has_reached(theirs, &mine->frame, now->stage))
                break;
        }
        if (wait.looks-- == 0)
            return stop_awaiting(active, now->peer);
    }
    mine->awaited = now->peer;
    mine->awaited_cell = theirs;
    if (!cell_has_digest(theirs, active->signal_digest))
        return follow_signal(active, now, theirs);
    /* Any slot that the signal speaks for may lie in a new extension. */
    return pool_catch_up(node->pool) || execution_fail(active, FAULT_MEMORY, active->team->rank);
}

/* Returns false if the step has to wait, or has a fault. */
static ALWAYS_INLINE bool take_step(execution *active, lane *mine, const step *now, patience wait)
{
    if (now->kind == STEP_COPY) {
        if (active->needs_lookups)
            copy_regions(active, mine, now);
        else
            copy_dense(active, now->to.space, lane_address(active, mine, now->to),
                       lane_address(active, mine, now->from), now->bytes);
    } else if (now->kind == STEP_SIGNAL) {
        frame_signal(active->team->node, &mine->frame, now->stage, active->signal_digest);
        if (active->team->under_memcheck)
            mark_shared_writes_defined(active, mine, now);
    } else if (now->kind == STEP_AWAIT) {
        return await_signal(active, mine, now, wait);
    } else if (now->kind == STEP_REDUCE) {
        if (active->needs_lookups)
            return reduce_regions(active, mine, now);
        char *out = lane_address(active, mine, now->to),
             *left = lane_address(active, mine, now->from),
             *right = lane_address(active, mine, now->with);
        if (!active->operation->reduction->kernel)
            return reduce_by_user(active, out, left, right, now->bytes);
        active->operation->reduction->kernel(out, left, right, now->bytes);
    } else if (now->kind == STEP_SUMMAND || now->kind == STEP_SUM) {
        return now->kind == STEP_SUMMAND || add_summands(active, mine, now);
    } else if (now->kind == STEP_STAMP || now->kind == STEP_CHECK) {
        return take_stamp_step(active, mine, now);
    } else if (now->kind == STEP_ZERO) {
        memset(lane_address(active, mine, now->to), 0, now->bytes);
    } else {
        return now->kind >= STEP_EXPOSE ? take_single_copy_step(active, mine, now)
                                        : take_message_step(active, mine, now);
    }
    return true;
}

static ALWAYS_INLINE bool open_frame(execution *active, lane *mine)
{
    const section *part = active->section;
    if (!part->writes_frame)
        return frame_is_in_reach(active->team->node, &mine->frame);
    opening outcome = frame_open(active->team->node, &mine->frame, part->slot_bytes, &part->readers,
                                 active->mark.serial, active->program->may_give_slots);
    if (outcome != FRAME_IS_OPEN)
        return outcome == FRAME_HAS_NO_MEMORY &&
               execution_fail(active, FAULT_MEMORY, active->team->rank);
    mine->bases[SPACE_SLOT] = mine->frame.slot;
    mine->bases[SPACE_NOTE] = mine->frame.cell->note;
    return true;
}

/* Returns whether the lane's pass is through. */
static ALWAYS_INLINE bool take_steps(execution *active, lane *mine, const step *now, patience wait)
{
    const step *end = active->plan->steps + active->section->end;
    while (now < end && take_step(active, mine, now, wait))
        now++;
    mine->next = now;
    return now == end;
}

/* Takes those collections of the row that are ready. Returns whether all are taken; `next` is then
 * the step after them. */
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
            while (now < after && take_step(active, mine, now, (patience){0}))
                now++;
            if (now == after)
                rank_set_add(&mine->collected, first->peer);
            else if (!missing || active->fault.kind)
                missing = first;
            active->moved |= now == after;
            /* A stamp that calls for another plan makes all later steps doubtful. */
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

static ALWAYS_INLINE bool advance_lane(execution *active, lane *mine, unsigned spins)
{
    if (!mine->is_open && !(mine->is_open = open_frame(active, mine)))
        return false;
    for (bool in_order = !mine->has_overtaken; in_order || collect_in_any_order(active, mine);
         in_order = false) {
        const step *before = mine->next;
        bool through = take_steps(active, mine, before, (patience){spins});
        active->moved |= mine->next != before;
        if (through || active->fault.kind || active->outdated_at || !mine->next->can_be_overtaken)
            return through;
    }
    return false;
}

static ALWAYS_INLINE void start_pass(execution *active, size_t lane_index)
{
    const section *part = active->section;
    lane *mine = &active->lanes[lane_index];
    size_t shift = active->started++ * part->stride;
    mine->next = active->plan->steps + part->first;
    mine->bases[SPACE_INPUT] = address_at(active->operation->input, (ptrdiff_t)shift);
    mine->bases[SPACE_OUTPUT] = address_at(active->operation->output, (ptrdiff_t)shift);
    mine->bases[SPACE_TEMPORARY] = active->private_memory + shift;
    mine->bases[SPACE_SCRATCH] =
        active->private_memory + active->plan->temporary_bytes + lane_index * part->scratch_bytes;
    mine->is_open = !part->has_frame;
    mine->awaited = -1;
    if (part->has_frame)
        frame_locate(active->team->node, active->ring, active->next_frame++, &mine->frame);
}

static ALWAYS_INLINE void finish_pass(execution *active, const lane *mine)
{
    const section *part = active->section;
    if (active->team->under_memcheck)
        mark_shared_writes_defined(active, mine, mine->next);
    if (mine->awaited >= 0 && cell_gift_bits(mine->awaited_cell))
        frame_accept_gift(active->team->node, mine->awaited_cell);
    if (part->has_frame)
        frame_leave(active->team->node, &mine->frame);
    if (part->writes_frame)
        frame_fetch_next(active->team->node, &mine->frame, part->slot_bytes);
}

/* These two return whether the section is through. */
static ALWAYS_INLINE bool advance_on_node(execution *active, unsigned spins)
{
    while (active->finished < active->section->passes) {
        if (active->started == active->finished)
            start_pass(active, 0);
        if (!advance_lane(active, active->lanes, active->lanes->open_batches ? 0 : spins)) {
            active->needs_network = active->lanes->open_batches;
            if (active->needs_network)
                active->futex = NULL;
            return false;
        }
        finish_pass(active, active->lanes);
        active->finished++;
    }
    return true;
}

static NEVER_INLINE bool advance_networked_lane(execution *active, lane *mine)
{
    bool through = advance_lane(active, mine, 0);
    /* Also while it awaits a signal: that rank may be waiting for one of its messages. */
    active->needs_network |=
        !through && (mine->next->kind == STEP_WAIT || mine->open_batches >> LENT_BATCH ||
                     lane_has_messages_under_way(mine));
    return through;
}

/* Passes start, take their frames and finish in their order. */
static NEVER_INLINE bool advance_with_messages(execution *active)
{
    const section *part = active->section;
    size_t last_lane = (size_t)section_lanes(part) - 1;
    while (active->finished < part->passes) {
        while (active->started < part->passes && active->started - active->finished <= last_lane)
            start_pass(active, active->started & last_lane);
        lane *oldest = &active->lanes[active->finished & last_lane];
        if (!advance_networked_lane(active, oldest)) {
            if (!active->fault.kind && oldest->is_open && active->started - active->finished > 1)
                advance_networked_lane(active, &active->lanes[(active->finished + 1) & last_lane]);
            active->futex = NULL;
            return false;
        }
        finish_pass(active, oldest);
        active->finished++;
    }
    return true;
}

bool execution_advance(execution *active, unsigned spins)
{
    const plan *steps = active->plan;
    active->moved = active->needs_network = false;
    active->futex = NULL;
    if (steps->private_bytes && !active->private_memory &&
        !(active->private_memory =
              private_memory_take(&active->team->spare_memory, steps->private_bytes)))
        return execution_fail(active, FAULT_MEMORY, active->team->rank);
    if (execution_needs_staging(active) && !staging_begin(active))
        return execution_fail(active, FAULT_MEMORY, active->team->rank);
    while (active->section < active->plan->sections + active->plan->section_count) {
        if (!active->outdated_at &&
            (active->section->has_messages ? advance_with_messages(active)
                                           : advance_on_node(active, spins))) {
            active->started = active->finished = 0;
            active->section++;
        } else if (!active->outdated_at || !execution_replan(active)) {
            return false;
        }
    }
    if (active->private_memory)
        private_memory_return(&active->team->spare_memory, active->private_memory,
                              active->plan->private_bytes);
    if (active->staging)
        staging_end(active);
    if (active->shortening)
        shortening_free(active);
    if (active->spare_room)
        free(active->spare_room);
    return true;
}

/* Field by field, since most of an execution needs no value yet and this is the hot path. */
static ALWAYS_INLINE void set_what_steps_need(execution *active, const execution_order *order)
{
    active->team = order->team;
    active->program = order->program;
    active->plan = order->program->plan;
    active->operation = order->operation;
    active->needs_lookups = order->program->is_numbered | (order->operation->types != NULL);
    active->mark = order->mark;
    active->section = active->plan->sections;
    active->fault.kind = NO_FAULT;
    active->signal_digest = signal_digest_of(active);
    active->shortening = NULL;
    active->outdated_at = NULL;
}

static ALWAYS_INLINE void set_what_passes_need(execution *active)
{
    active->staging = NULL;
    active->arrived_bytes = active->operation->bytes;
    active->waits_for_credit = false;
    active->private_memory = NULL;
    active->started = active->finished = 0;
    active->moved = active->needs_network = false;
    active->spare_room = NULL;
    active->spare_room_bytes = 0;
    for (int i = 0; i < LANES; i++) {
        active->lanes[i].open_batches = 0;
        active->lanes[i].has_overtaken = false;
    }
}

void execution_begin(execution *active, const execution_order *order)
{
    set_what_steps_need(active, order);
    set_what_passes_need(active);
    if (active->plan->frames)
        active->ring =
            frames_reserve(active->team->node, active->plan->frames, &active->next_frame);
}

static NEVER_INLINE bool start_in_general(execution *active, const execution_order *order,
                                          unsigned spins)
{
    execution_begin(active, order);
    return execution_advance(active, spins);
}

/* Most calls are one pass inside the node. They get the rest of their state only if they must wait.
 */
bool execution_start(execution *active, const execution_order *order, patience wait)
{
    if (!order->program->is_one_pass ||
        (order->operation->types && order->operation->types->overlap))
        return start_in_general(active, order, wait.yields ? 0 : wait.looks);
    set_what_steps_need(active, order);
    lane *mine = active->lanes;
    mine->bases[SPACE_INPUT] = (char *)order->operation->input;
    mine->bases[SPACE_OUTPUT] = order->operation->output;
    mine->awaited = -1;
    mine->has_overtaken = false;
    uint64_t position;
    int ring = frames_reserve(order->team->node, 1, &position);
    frame_locate(order->team->node, ring, position, &mine->frame);
    bool is_open = open_frame(active, mine);
    if (is_open && take_steps(active, mine, active->plan->steps, wait)) {
        finish_pass(active, mine);
        if (active->shortening)
            shortening_free(active);
        return true;
    }
    set_what_passes_need(active);
    active->started = 1;
    if (!(mine->is_open = is_open))
        mine->next = active->plan->steps;
    return false;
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
