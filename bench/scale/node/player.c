#include "player.h"

#include "../run_ahead.h"
#include "messages.h"
#include "support/status.h"

#include <math.h>
#include <stdlib.h>

/* These times are estimates. */
#define STEP_SECONDS 5e-9
#define FRAME_SECONDS 30e-9
#define SYSTEM_CALL_SECONDS 0.7e-6
#define PINNING_SECONDS 80e-9
/* The kernel pins another process's pages under a lock of that process, so ranks that copy from or
 * to one process queue. This is a page's time in that queue. On 16 cores of a Xeon, 15 ranks took
 * 278 us to read 300 KB each from one process, and 290 us to write as much. */
#define LOCKED_SECONDS 250e-9
#define PAGE_BYTES (4 * KIB)
/* A longer step is played in parts, so that ranks share a link and do not take turns on it. */
#define LONGEST_PART (128 * KIB)
/* Loads that do not depend on each other are under way at once. */
enum { PARALLEL_MISSES = 8 };

typedef struct played_frame {
    size_t number; /* the frame's number, from 1 */
    int stage;
    double signalled; /* when the rank signalled `stage` */
    shared_buffer cell, slot;
} played_frame;

typedef struct lane {
    const step *next;
    size_t pass, frame, bytes_done;
    bool must_open;
} lane;

typedef struct player {
    const plan *plan;
    const section *section;
    size_t started, finished; /* passes of the section */
    lane lanes[LANES];
    size_t frames_started, frames_left;
    size_t known_left; /* the frames that all its readers had left at its last poll */
    played_frame frames[LONG_RING_CELLS];
    /* The ranks that wait for this one to signal, or to leave. */
    rank_set await_signal, await_leaving;
    shared_buffer exposed;
    double pinning; /* until when its pages' lock is taken */
    place hot;      /* the private memory that it wrote last */
    size_t hot_bytes;
} player;

typedef struct game {
    int size;
    memory_system memory;
    schedule ranks;
    post_office post;
    player players[MOST_CORES];
} game;

static played_frame *frame_of(game *all, int owner, size_t number)
{
    return &all->players[owner].frames[number % LONG_RING_CELLS];
}

static void wake(game *all, rank_set *waiting, int by)
{
    for (int rank = 0; (rank = rank_set_next(waiting, rank, all->size)) < all->size; rank++)
        schedule_wake(&all->ranks, rank, all->ranks.clocks[by]);
    *waiting = (rank_set){0};
}

static bool readers_have_left(game *all, int rank, size_t frame)
{
    player *me = &all->players[rank];
    const rank_set *readers = &me->section->readers;
    size_t least = SIZE_MAX;
    double misses = 0;
    for (int other = 0; (other = rank_set_next(readers, other, all->size)) < all->size; other++) {
        if (all->players[other].frames_left < frame) {
            rank_set_add(&all->players[other].await_leaving, rank);
            return false;
        }
        least = smaller(least, all->players[other].frames_left);
        misses += memory_latency(&all->memory, rank, other);
    }
    me->known_left = smaller(least, me->frames_left);
    all->ranks.clocks[rank] += misses / PARALLEL_MISSES;
    return true;
}

static bool open_frame(game *all, int rank, lane *mine)
{
    player *me = &all->players[rank];
    size_t ahead = frames_ahead(me->section->slot_bytes);
    if (mine->frame > me->known_left + ahead && !readers_have_left(all, rank, mine->frame - ahead))
        return false;
    played_frame *fresh = frame_of(all, rank, mine->frame);
    fresh->number = mine->frame;
    fresh->stage = 0;
    buffer_reset(&all->memory, &fresh->cell, rank);
    buffer_reset(&all->memory, &fresh->slot, rank);
    mine->must_open = false;
    all->ranks.clocks[rank] += FRAME_SECONDS;
    return true;
}

/* A signal and its note travel as one. */
static void touch_cell(game *all, touch *now, const lane *mine, int owner, bool writes)
{
    touch_shared(&all->memory, now, &frame_of(all, owner, mine->frame)->cell, 0, 1, writes, false);
}

static void touch_place(game *all, touch *now, const lane *mine, place at, size_t bytes,
                        bool writes)
{
    player *me = &all->players[now->rank];
    at.offset += (ptrdiff_t)mine->bytes_done;
    if (at.space == SPACE_NOTE) {
        touch_cell(all, now, mine, at.owner, writes);
    } else if (at.space == SPACE_SLOT) {
        touch_shared(&all->memory, now, &frame_of(all, at.owner, mine->frame)->slot,
                     (size_t)at.offset, bytes, writes, false);
    } else if (at.space != SPACE_NONE) {
        at.offset += at.space == SPACE_SCRATCH ? 0 : (ptrdiff_t)(mine->pass * me->section->stride);
        if (at.space == me->hot.space && at.offset >= me->hot.offset &&
            (size_t)(at.offset - me->hot.offset) + bytes <= me->hot_bytes)
            touch_hot(&all->memory, now, bytes);
        else
            touch_private(&all->memory, now, now->rank, bytes);
        if (writes) {
            me->hot = at;
            me->hot_bytes = bytes;
        }
    }
}

static void copy_singly(game *all, touch *now, const lane *mine, size_t bytes)
{
    const step *copy = mine->next;
    player *other = &all->players[copy->peer];
    double pages = (double)divide_up(bytes, PAGE_BYTES);
    now->busy += pages * PINNING_SECONDS + (mine->bytes_done ? 0 : SYSTEM_CALL_SECONDS);
    now->queued = other->pinning = fmax(other->pinning, now->start) + pages * LOCKED_SECONDS;
    touch_place(all, now, mine, copy->kind == STEP_PULL ? copy->to : copy->from, bytes,
                copy->kind == STEP_PULL);
    /* Ranks that take the address from the same place read the same data. */
    size_t block = ((size_t)copy->with.offset * SPACES + copy->with.space) << 32;
    if (copy->kind == STEP_PULL)
        touch_shared(&all->memory, now, &other->exposed,
                     block + (size_t)copy->from.offset + mine->bytes_done, bytes, false, true);
    else
        touch_private(&all->memory, now, copy->peer, bytes);
}

static void move_data(game *all, int rank, lane *mine)
{
    const step *move = mine->next;
    bool stamps = move->kind == STEP_STAMP || move->kind == STEP_CHECK;
    size_t whole = stamps ? STAMP_BYTES : move->bytes,
           bytes = smaller(whole - mine->bytes_done, LONGEST_PART);
    touch now = {rank, all->ranks.clocks[rank], STEP_SECONDS};
    if (move->kind == STEP_PULL || move->kind == STEP_PUSH) {
        copy_singly(all, &now, mine, bytes);
    } else {
        if (move->kind != STEP_EXPOSE)
            touch_place(all, &now, mine, move->from, bytes, false);
        touch_place(all, &now, mine, move->with, bytes, false);
        touch_place(all, &now, mine, move->to, bytes, true);
    }
    all->ranks.clocks[rank] = touch_end(&now);
    mine->bytes_done = (mine->bytes_done + bytes) % whole;
    mine->next += mine->bytes_done == 0;
}

static void signal_stage(game *all, int rank, const lane *mine)
{
    played_frame *own = frame_of(all, rank, mine->frame);
    touch now = {rank, all->ranks.clocks[rank], STEP_SECONDS};
    touch_cell(all, &now, mine, rank, true);
    own->stage = mine->next->stage;
    own->signalled = now.start;
    wake(all, &all->players[rank].await_signal, rank);
    all->ranks.clocks[rank] = touch_end(&now);
}

static bool await_stage(game *all, int rank, lane *mine)
{
    int owner = mine->next->peer;
    const played_frame *theirs = frame_of(all, owner, mine->frame);
    if (theirs->number != mine->frame || theirs->stage < mine->next->stage) {
        rank_set_add(&all->players[owner].await_signal, rank);
        return false;
    }
    /* The store first takes the line from those that poll it. With the load that follows, which
     * nothing hides, that makes two whole latencies. */
    double *clock = &all->ranks.clocks[rank],
           seen = theirs->signalled + 1.5 * memory_latency(&all->memory, rank, owner);
    if (*clock < seen) {
        *clock = seen;
        return true;
    }
    touch now = {rank, *clock, STEP_SECONDS};
    touch_cell(all, &now, mine, owner, false);
    *clock = touch_end(&now);
    mine->next++;
    return true;
}

/* Returns whether the lane got any further. */
static bool take_step(game *all, int rank, lane *mine)
{
    const step *now = mine->next;
    int index = (int)(mine - all->players[rank].lanes);
    switch (now->kind) {
    case STEP_AWAIT:
        return await_stage(all, rank, mine);
    case STEP_WAIT:
        for (unsigned batch = 0; batch < LANE_BATCHES; batch++)
            if (all->post.unfinished[rank][index][batch] && !wait_leaves(now, batch))
                return false;
        break;
    case STEP_SEND:
        message_send(&all->post, rank, index, now);
        break;
    case STEP_RECEIVE:
        message_receive(&all->post, rank, index, now);
        break;
    case STEP_SIGNAL:
        signal_stage(all, rank, mine);
        break;
    case STEP_OFFER:
    case STEP_GRANT:
    case STEP_REVOKE:
        break;
    default:
        move_data(all, rank, mine);
        return true;
    }
    mine->next++;
    return true;
}

static bool is_done(const player *me)
{
    return me->section == me->plan->sections + me->plan->section_count;
}

static void finish_pass(game *all, int rank)
{
    player *me = &all->players[rank];
    if (me->section->has_frame) {
        me->frames_left++;
        wake(all, &me->await_leaving, rank);
    }
    if (++me->finished == me->section->passes) {
        me->section++;
        me->started = me->finished = 0;
    }
}

/* Takes one action for the rank. Returns false if it can only wait. */
static bool act(game *all, int rank)
{
    player *me = &all->players[rank];
    const section *part = me->section;
    size_t lanes = (size_t)section_lanes(part);
    for (; me->started < smaller(part->passes, me->finished + lanes); me->started++) {
        me->frames_started += part->has_frame;
        me->lanes[me->started % lanes] = (lane){me->plan->steps + part->first, me->started,
                                                me->frames_started, 0, part->writes_frame};
    }
    for (size_t pass = me->finished; pass < me->started; pass++) {
        lane *mine = &me->lanes[pass % lanes];
        bool through = mine->next == me->plan->steps + part->end;
        if (through && pass == me->finished) {
            finish_pass(all, rank);
            return true;
        }
        if (!through &&
            (mine->must_open ? open_frame(all, rank, mine) : take_step(all, rank, mine)))
            return true;
    }
    return messages_progress(&all->post, rank);
}

static double play(game *all, double limit)
{
    for (int rank = 0; rank < all->size; rank++)
        schedule_wake(&all->ranks, rank, 0);
    while (all->ranks.count) {
        int rank = schedule_next(&all->ranks);
        if (!is_done(&all->players[rank]) && act(all, rank))
            schedule_wake(&all->ranks, rank, 0);
        if (all->ranks.clocks[rank] > limit)
            return INFINITY;
    }
    double end = 0;
    for (int rank = 0; rank < all->size; rank++) {
        if (!is_done(&all->players[rank])) {
            say("rank %d waits for ever in the simulation", rank);
            abort();
        }
        end = fmax(end, all->ranks.clocks[rank]);
    }
    return end;
}

static size_t leased_bytes(const plan *steps)
{
    size_t most = 0;
    for (const section *part = steps->sections; part < steps->sections + steps->section_count;
         part++)
        most =
            larger(most, part->slot_bytes * smaller(part->passes, frames_ahead(part->slot_bytes)));
    return most;
}

double play_plans(const hardware *figures, const layout *team, plan *const *plans,
                  const size_t *user_bytes, double limit)
{
    game *all = calloc(1, sizeof *all);
    if (!all)
        abort();
    all->size = team->size;
    all->post.memory = &all->memory;
    all->post.ranks = &all->ranks;
    size_t footprints[MOST_CORES];
    for (int rank = 0; rank < team->size; rank++)
        footprints[rank] =
            user_bytes[rank] + plans[rank]->private_bytes + leased_bytes(plans[rank]);
    memory_open(&all->memory, figures, team, footprints);
    for (int rank = 0; rank < team->size; rank++) {
        all->players[rank].plan = plans[rank];
        all->players[rank].section = plans[rank]->sections;
        buffer_reset(&all->memory, &all->players[rank].exposed, rank);
    }

    double seconds = play(all, limit);
    for (player *each = all->players; each < all->players + team->size; each++) {
        buffer_free(&each->exposed);
        for (played_frame *used = each->frames; used < each->frames + LONG_RING_CELLS; used++) {
            buffer_free(&used->cell);
            buffer_free(&used->slot);
        }
    }
    messages_free(&all->post);
    free(all);
    return seconds;
}
