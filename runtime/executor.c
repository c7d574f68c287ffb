#include "runtime/executor.h"

#include "runtime/backoff.h"
#include "runtime/diagnosis/mismatch.h"
#include "runtime/helper.h"
#include "runtime/private_memory.h"
#include "runtime/stall.h"
#include "support/memcheck.h"
#include "transport/shared_memory/single_copy.h"

#include <errno.h>
#include <stdlib.h>

_Static_assert(sizeof((cell *)0)->note == NOTE_BYTES, "a note fills its cell");
_Static_assert((int)LANES <= (int)SHIM_STEPS, "each lane has its own tags");

/* A sender that has run this far ahead of a receiver waits for it. */
#define CREDIT (8 * MIB)
#define LEAST_DEBT (16 * KIB)
#define WORTH_FETCHING_EARLY 512

static inline char *address(const run *active, const lane *mine, place at)
{
    if (at.space < SPACE_SLOT)
        return mine->bases[at.space] + at.offset;
    return (char *)active->team->frames.areas[at.owner ^ mine->trades[at.space - SPACE_SLOT]] +
           mine->shared_offsets[at.space - SPACE_SLOT] + at.offset;
}

static inline void let_go(run *active)
{
    if (active->plan->private_bytes > TEAM_PRIVATE_BYTES)
        private_memory_return(active->private_memory);
    if (active->user_spare)
        free(active->user_spare);
    active->section = NULL;
    atomic_store_explicit(&active->team->label, NO_CALL, memory_order_relaxed);
}

/* Ends the run with a failure, whose message this thread has set. It breaks the team. Afterwards
 * neither the network nor another rank writes to the call's buffers. */
static NEVER_INLINE void run_fail_as_explained(run *active, coll_status status)
{
    active->status = team_break_from(active->team, status, active->mark.serial);
    single_copies_forbid(&active->team->frames);
    for (int i = 0; i < LANES; i++)
        if (!shim_batch_done(&active->lanes[i].messages))
            the_job.shim->abandon(the_job.shim, &active->lanes[i].messages);
    if (active->plan->private_bytes > TEAM_PRIVATE_BYTES)
        private_memory_retire(active->private_memory);
    active->private_memory = NULL;
    let_go(active);
}

static void run_fail(run *active, coll_status status)
{
    team_locate_failure(active->team);
    run_fail_as_explained(active, status);
}

static shim_tag tag_of(const run *active, const lane *mine, int source, int receiver)
{
    const coll_team *team = active->team;
    return (shim_tag){team->links[receiver].number, team->layout->job_ranks[source],
                      active->mark.digest, (uint8_t)(mine - active->lanes)};
}

static void start_send(run *active, lane *mine, const step *now)
{
    coll_team *team = active->team;
    team_link *link = &team->links[now->peer];
    bool confirmed = link->debt >= CREDIT;
    link->debt =
        confirmed ? 0 : link->debt + (uint32_t)larger(LEAST_DEBT, smaller(now->bytes, CREDIT));
    the_job.shim->send(the_job.shim, &mine->messages, team->layout->job_ranks[now->peer],
                       tag_of(active, mine, team->rank, now->peer),
                       now->bytes ? address(active, mine, now->from) : NULL, now->bytes, confirmed);
    atomic_fetch_add_explicit(&the_job.messages_sent, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&the_job.bytes_sent, now->bytes, memory_order_relaxed);
}

static void start_receive(run *active, lane *mine, const step *now)
{
    coll_team *team = active->team;
    /* This call cannot end before the peer has caught up with it. */
    team->links[now->peer].debt = 0;
    the_job.shim->receive(the_job.shim, &mine->messages,
                          tag_of(active, mine, now->peer, team->rank),
                          now->bytes ? address(active, mine, now->to) : NULL, now->bytes);
    atomic_fetch_add_explicit(&the_job.messages_received, 1, memory_order_relaxed);
}

static coll_status explain_lost_message(const shim_batch *messages)
{
    int peer = messages->failed_peer;
    const locality *place = job_locality(peer);
    if (messages->failure == COLL_ERROR_MEMORY)
        return fail_for_memory();
    return fail(messages->failure,
                "rank %d of the job (%s, pid %d) cannot be reached. If it is alive, name the "
                "interface that leads there in UCX_NET_DEVICES",
                peer, place->hostname, place->pid);
}

static bool messages_are_done(run *active, lane *mine)
{
    if (!shim_batch_done(&mine->messages))
        active->moved |= the_job.shim->progress(the_job.shim, &mine->messages);
    bool done = shim_batch_done(&mine->messages);
    if (mine->messages.failure == COLL_ERROR_MISMATCH)
        run_fail_as_explained(
            active,
            mismatch_of_counts(active->team, active->mark,
                               layout_rank_of(active->team->layout, mine->messages.failed_peer)));
    else if (mine->messages.failure)
        run_fail(active, explain_lost_message(&mine->messages));
    return done && !active->status;
}

static bool copy_between_processes(run *active, const lane *mine, const step *now)
{
    const coll_team *team = active->team;
    int rank = layout_neighbour(team->layout, team->rank, now->peer);
    const locality *place = layout_locality(team->layout, rank);
    char *theirs;
    memcpy(&theirs, address(active, mine, now->with), sizeof theirs);
    bool copied =
        single_copy_begin(&team->frames, now->peer) &&
        (now->kind == STEP_PULL ? single_copy_read(place->pid, address(active, mine, now->to),
                                                   theirs + now->from.offset, now->bytes)
                                : single_copy_write(place->pid, theirs + now->to.offset,
                                                    address(active, mine, now->from), now->bytes));
    if (!single_copy_end(&team->frames, now->peer)) {
        coll_status found = mismatch_look_for(team, active->mark, rank, false);
        run_fail_as_explained(
            active, found ? found
                          : fail(COLL_ERROR_PEER, "a call on %s has failed on rank %d (%s, pid %d)",
                                 team->name, rank, place->hostname, place->pid));
    } else if (!copied) {
        run_fail(active, fail(COLL_ERROR_PEER, "copying with rank %d (%s, pid %d): %s", rank,
                              place->hostname, place->pid, strerror(errno)));
    }
    return !active->status;
}

/* A stamp is good for one call alone, so one that an earlier lap has left behind does not pass. */
static uint64_t stamp_of(const run *active, const step *now)
{
    return step_stamps_nothing(now)
               ? 0
               : hash_word(hash_word(active->mark.digest, now->bytes), (uint64_t)now->with.offset);
}

static bool check_stamp(run *active, const lane *mine, const step *now)
{
    uint64_t found;
    memcpy(&found, address(active, mine, now->from), sizeof found);
    if (found != stamp_of(active, now))
        run_fail_as_explained(active, mismatch_of_counts(active->team, active->mark, now->peer));
    return !active->status;
}

static NEVER_INLINE bool refuse_signal(run *active, int local_rank)
{
    const coll_team *team = active->team;
    run_fail_as_explained(active,
                          mismatch_explain(team, active->mark,
                                           layout_neighbour(team->layout, team->rank, local_rank)));
    return false;
}

/* Valgrind does not see other processes write, so it would take their data for the uninitialised
 * bytes that this rank once put in the same place. */
static NEVER_INLINE void mark_frame_defined(const run *active, const lane *mine)
{
    const frames *ring = &active->team->frames;
    for (int i = 0; i < ring->count; i++) {
        char *theirs = (char *)ring->areas[i];
        memcheck_mark_defined(theirs + mine->frame.slot_offset, active->section->slot_bytes);
        memcheck_mark_defined(theirs + frame_note_offset(mine->frame), NOTE_BYTES);
    }
}

static NEVER_INLINE bool reduce_by_user(run *active, void *out, const void *left, const void *right,
                                        size_t bytes)
{
    if (out == left && active->user_spare_bytes < bytes) {
        free(active->user_spare);
        active->user_spare_bytes = bytes;
        if (!(active->user_spare = aligned_alloc(CACHE_LINE, round_up(bytes, CACHE_LINE)))) {
            run_fail(active, fail_for_memory());
            return false;
        }
    }
    reduction_call_user(active->reduction, out, left, right, bytes, active->user_spare);
    return true;
}

static NEVER_INLINE void copy_long(const run *active, const step *now, void *to, const void *from)
{
    if (now->to.space == SPACE_SLOT)
        copy_into_slot(&active->entry->writer, to, from, now->bytes);
    else if (now->bytes >= WORTH_STREAMING && now->to.space == SPACE_OUTPUT &&
             active->entry->streams_output)
        copy_streaming(to, from, now->bytes);
    else
        copy_cached(to, from, now->bytes);
}

/* Short data is asked for with each look at its signal, so that both cross between cores at once.
 */
static inline bool await_signal(run *active, const lane *mine, const step *now, unsigned spins)
{
    const frames *ring = &active->team->frames;
    size_t bytes = now->bytes <= WORTH_FETCHING_EARLY ? now->bytes : 0;
    const char *data = bytes ? address(active, mine, now->from) : NULL;
    for (;; spin_once()) {
        for (size_t line = 0; line < bytes; line += CACHE_LINE)
            __builtin_prefetch(data + bytes - 1 - line);
        if (frame_signalled(ring, mine->frame, now->peer, now->stage))
            return frame_digest(ring, mine->frame, now->peer) == active->mark.digest ||
                   refuse_signal(active, now->peer);
        if (spins-- == 0) {
            active->futex = &ring->areas[now->peer]->futex;
            return false;
        }
    }
}

static NEVER_INLINE bool take_costly_step(run *active, lane *mine, const step *now)
{
    switch (now->kind) {
    case STEP_SEND:
        start_send(active, mine, now);
        return true;
    case STEP_RECEIVE:
        start_receive(active, mine, now);
        return true;
    case STEP_WAIT:
        return messages_are_done(active, mine);
    case STEP_ZERO:
        memset(address(active, mine, now->to), 0, now->bytes);
        return true;
    case STEP_STAMP: {
        uint64_t stamp = stamp_of(active, now);
        memcpy(address(active, mine, now->to), &stamp, sizeof stamp);
        return true;
    }
    case STEP_CHECK:
        return check_stamp(active, mine, now);
    case STEP_EXPOSE: {
        char *data = address(active, mine, now->from);
        memcpy(address(active, mine, now->to), &data, sizeof data);
        return true;
    }
    default:
        return copy_between_processes(active, mine, now);
    }
}

/* Returns false if the step has to wait, or has failed. */
static ALWAYS_INLINE bool take_step(run *active, lane *mine, const step *now, unsigned spins)
{
    if (now->kind == STEP_COPY) {
        char *to = address(active, mine, now->to), *from = address(active, mine, now->from);
        if (now->bytes < WORTH_OWN_LOOP)
            memcpy(to, from, now->bytes);
        else
            copy_long(active, now, to, from);
    } else if (now->kind == STEP_SIGNAL) {
        frame_signal(&active->team->frames, mine->frame, now->stage, active->mark.digest);
        if (active->team->under_memcheck)
            mark_frame_defined(active, mine);
    } else if (now->kind == STEP_AWAIT) {
        return await_signal(active, mine, now, spins);
    } else if (now->kind == STEP_REDUCE) {
        char *out = address(active, mine, now->to), *left = address(active, mine, now->from),
             *right = address(active, mine, now->with);
        if (!active->reduction->kernel)
            return reduce_by_user(active, out, left, right, now->bytes);
        active->reduction->kernel(out, left, right, now->bytes);
    } else {
        return take_costly_step(active, mine, now);
    }
    return true;
}

/* Returns whether the lane's pass is through. */
static ALWAYS_INLINE bool advance_lane(run *active, lane *mine, unsigned spins)
{
    if (!mine->may_write) {
        frames *ring = &active->team->frames;
        frames_look_back(ring);
        if (!(mine->may_write = frame_is_free(ring, mine->frame)))
            return false;
    }
    const step *now = mine->next, *end = active->plan->steps + active->section->end;
    while (now < end && take_step(active, mine, now, spins))
        now++;
    if (now != mine->next) {
        active->moved = true;
        active->stall.resumes = 0;
    }
    mine->next = now;
    return now == end;
}

static ALWAYS_INLINE void start_pass(run *active, size_t lane_index)
{
    const section *part = active->section;
    lane *mine = &active->lanes[lane_index];
    size_t shift = active->started++ * part->stride;
    mine->next = active->plan->steps + part->first;
    mine->bases[SPACE_INPUT] = active->input + shift;
    mine->bases[SPACE_OUTPUT] = active->output + shift;
    mine->bases[SPACE_TEMPORARY] = active->private_memory + shift;
    mine->bases[SPACE_SCRATCH] =
        active->private_memory + active->plan->temporary_bytes + lane_index * part->scratch_bytes;
    mine->may_write = true;
    if (part->has_frame) {
        frames *ring = &active->team->frames;
        mine->frame = frame_next(ring, part->slot_bytes);
        mine->may_write = !part->writes_frame || frame_is_free(ring, mine->frame);
        mine->trades[0] = part->trades_slots ? frame_trade(ring, mine->frame) : 0;
        mine->trades[1] = 0;
        mine->shared_offsets[0] = mine->frame.slot_offset;
        mine->shared_offsets[1] = frame_note_offset(mine->frame);
    }
}

static ALWAYS_INLINE void finish_pass(run *active, const lane *mine)
{
    const section *part = active->section;
    if (part->has_frame)
        frame_leave(&active->team->frames, mine->frame);
    if (active->team->under_memcheck && part->has_frame)
        mark_frame_defined(active, mine);
    if (part->writes_frame)
        frame_warm_next(&active->team->frames, part->slot_bytes);
    active->finished++;
}

/* These two return whether the section is through. */
static ALWAYS_INLINE bool advance_on_node(run *active, unsigned spins)
{
    while (active->finished < active->section->passes) {
        if (active->started == active->finished)
            start_pass(active, 0);
        if (!advance_lane(active, active->lanes, spins))
            return false;
        finish_pass(active, active->lanes);
    }
    return true;
}

static NEVER_INLINE bool advance_networked_lane(run *active, lane *mine)
{
    if (advance_lane(active, mine, 0))
        return true;
    /* The rank that it awaits may be waiting for one of its messages. */
    if (mine->next->kind == STEP_AWAIT && !shim_batch_done(&mine->messages))
        active->moved |= the_job.shim->progress(the_job.shim, &mine->messages);
    return false;
}

/* Passes start and finish in their order. */
static NEVER_INLINE bool advance_with_messages(run *active)
{
    const section *part = active->section;
    size_t last_lane = (size_t)section_lanes(part) - 1;
    while (active->finished < part->passes) {
        while (active->started < part->passes && active->started - active->finished <= last_lane) {
            start_pass(active, active->started & last_lane);
            helper_note_network_use();
        }
        lane *oldest = &active->lanes[active->finished & last_lane];
        if (!advance_networked_lane(active, oldest)) {
            if (!active->status && active->started - active->finished > 1)
                advance_networked_lane(active, &active->lanes[(active->finished + 1) & last_lane]);
            active->futex = NULL;
            return false;
        }
        finish_pass(active, oldest);
    }
    return true;
}

bool run_advance(run *active, unsigned spins)
{
    if (!active->section)
        return true;
    active->futex = NULL;
    for (const section *end = active->plan->sections + active->plan->section_count;
         active->section < end; active->section++) {
        if (!(active->section->has_messages ? advance_with_messages(active)
                                            : advance_on_node(active, spins)))
            return active->status != COLL_OK;
        active->started = active->finished = 0;
    }
    if (active->mark.serial)
        atomic_store_explicit(&active->team->history.last_finished, active->mark.serial,
                              memory_order_relaxed);
    let_go(active);
    return true;
}

bool run_resume(run *active, unsigned spins)
{
    coll_team *team = active->team;
    if (active->section && atomic_load_explicit(&team->failure, memory_order_relaxed))
        run_fail(active, team->failure);
    active->moved = false;
    bool over = run_advance(active, spins);
    if (active->moved)
        atomic_store_explicit(&team->pulse,
                              atomic_load_explicit(&team->pulse, memory_order_relaxed) + 1,
                              memory_order_relaxed);
    if (!over && ++active->stall.resumes % RESUMES_BETWEEN_CLOCKS == 0) {
        coll_status status = stall_examine(active);
        if ((over = status != COLL_OK))
            run_fail_as_explained(active, status);
    }
    return over;
}

void run_begin(run *active, coll_team *team, cached_plan *entry, const void *input, void *output,
               const reduction *how, call_label label, call_mark mark)
{
    /* Field by field, since most of a run needs no value yet and this is the hot path. */
    active->team = team;
    active->entry = entry;
    const plan *steps = active->plan = entry->plan;
    active->reduction = how;
    active->input = (char *)input;
    active->output = output;
    active->private_memory = team->private_memory;
    active->section = steps->sections;
    active->started = active->finished = 0;
    active->mark = mark;
    active->stall.resumes = 0;
    atomic_store_explicit(&team->calls,
                          atomic_load_explicit(&team->calls, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    atomic_store_explicit(&team->label, label, memory_order_relaxed);
    active->status = COLL_OK;
    active->moved = false;
    active->user_spare = NULL;
    active->user_spare_bytes = 0;
    for (int i = 0; i < LANES; i++)
        active->lanes[i].messages = (shim_batch){0};
    if (steps->private_bytes &&
        !(active->private_memory = private_memory_for(team, steps->private_bytes)))
        run_fail(active, fail_for_memory());
}
