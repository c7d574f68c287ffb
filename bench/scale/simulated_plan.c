#include "simulated_plan.h"

#include "run_ahead.h"

#include <simgrid/actor.h>
#include <smpi/smpi.h>
#include <stdlib.h>

enum { MOST_PENDING = 2200, MESSAGE_TAG = 0, WAKE_TAG = LANES, LOOPBACK_TAG = 2 * LANES };

/* These figures must match the platform in simulate.py. */
#define LOOPBACK_BANDWIDTH 10e9
/* Sleeping through a longer crossing of the loopback link would hold up the rank's other lane. */
#define SHORT_CROSSING (8 * KIB)

/* A lane that waits for a word of another rank's to reach a value. */
typedef struct watch {
    const uint64_t *word;
    uint64_t value;
} watch;

typedef struct rank_memory {
    uint64_t signals[LONG_RING_CELLS]; /* a frame's number, and below it the stage */
    uint64_t started, left;            /* counts of frames */
    watch watches[LANES];
} rank_memory;

typedef struct lane {
    const step *next;
    uint64_t frame;   /* the frame's number, from 1 */
    int frame_checks; /* the local ranks before this one no longer keep it from writing */
    bool owes;        /* the lane has yet to pay for a crossing of the loopback link */
    size_t owed_bytes;
    bool woken; /* a message woke the lane, which paid for the crossing except for its bytes */
    int started, awaited; /* counts of the lane's requests */
    MPI_Request *requests;
    uint8_t batches[MOST_PENDING]; /* the batch of each send or receive request */
} lane;

typedef struct player {
    const plan *plan;
    const section *section;
    const int *neighbours;
    int rank, local_rank, local_ranks;
    void *data;
    lane lanes[LANES];
} player;

static const layout *world;
static rank_memory *memories;

void simulated_nodes_create(const layout *team)
{
    world = team;
    if (!(memories = calloc((size_t)team->size, sizeof *memories)))
        abort();
}

static MPI_Request *next_request(lane *mine)
{
    if (mine->started == MOST_PENDING)
        abort();
    return &mine->requests[mine->started++];
}

static int index_of(const player *me, const lane *mine)
{
    return (int)(mine - me->lanes);
}

static void publish(const player *me, uint64_t *word, uint64_t value)
{
    *word = value;
    for (int i = 0; i < me->local_ranks * LANES; i++) {
        watch *waiting = &memories[me->neighbours[i / LANES]].watches[i % LANES];
        if (waiting->word == word && waiting->value <= value) {
            waiting->word = NULL;
            MPI_Send(NULL, 0, MPI_BYTE, me->neighbours[i / LANES], WAKE_TAG + i % LANES,
                     MPI_COMM_WORLD);
        }
    }
}

/* Returns whether the word is there already. If not, a message will tell. */
static bool watch_for(const player *me, lane *mine, int owner, const uint64_t *word, uint64_t value)
{
    if (*word >= value)
        return true;
    memories[me->rank].watches[index_of(me, mine)] = (watch){word, value};
    MPI_Irecv(NULL, 0, MPI_BYTE, owner, WAKE_TAG + index_of(me, mine), MPI_COMM_WORLD,
              next_request(mine));
    mine->awaited = mine->started - 1;
    mine->woken = true;
    return false;
}

static void pay(const player *me, lane *mine)
{
    int tag = LOOPBACK_TAG + index_of(me, mine);
    if (mine->woken && mine->owed_bytes <= SHORT_CROSSING) {
        sg_actor_sleep_for((double)mine->owed_bytes / LOOPBACK_BANDWIDTH);
    } else {
        mine->awaited = mine->started;
        MPI_Irecv(me->data, (int)mine->owed_bytes, MPI_BYTE, me->rank, tag, MPI_COMM_WORLD,
                  next_request(mine));
        MPI_Isend(me->data, (int)mine->owed_bytes, MPI_BYTE, me->rank, tag, MPI_COMM_WORLD,
                  next_request(mine));
    }
    mine->owes = mine->woken = false;
    mine->owed_bytes = 0;
}

static size_t foreign_bytes(const player *me, const step *now)
{
    if (now->kind == STEP_AWAIT)
        return 0; /* it only names what the next step reads */
    if (now->kind == STEP_STAMP || now->kind == STEP_CHECK)
        return 0; /* a stamp shares its cache line with a signal or a block */
    const place places[] = {now->to, now->from, now->with};
    size_t bytes = now->kind == STEP_PULL || now->kind == STEP_PUSH ? now->bytes : 0;
    for (size_t i = 0; !bytes && i < LENGTH(places); i++)
        bytes = places[i].space >= SPACE_SLOT && places[i].owner != me->local_rank ? now->bytes : 0;
    return bytes;
}

/* Puts the requests that the wait leaves first, and awaits the rest. */
static void await_batches(lane *mine, const step *wait)
{
    mine->awaited = 0;
    for (int i = 0; i < mine->started; i++) {
        if (!wait_leaves(wait, mine->batches[i]))
            continue;
        MPI_Request left = mine->requests[i];
        mine->requests[i] = mine->requests[mine->awaited];
        mine->requests[mine->awaited] = left;
        mine->batches[mine->awaited++] = mine->batches[i];
    }
}

static void take_step(const player *me, lane *mine)
{
    const step *now = mine->next;
    bool shows = now->kind == STEP_SIGNAL || now->kind == STEP_SEND || now->kind == STEP_WAIT;
    if (shows && mine->owes) {
        pay(me, mine);
        return;
    }
    mine->next++;
    mine->woken &= !shows;
    mine->owed_bytes += foreign_bytes(me, now);
    mine->owes |= mine->owed_bytes > 0;
    uint64_t signal = mine->frame << STAGE_BITS | now->stage,
             cell_index = mine->frame % LONG_RING_CELLS;
    int tag = MESSAGE_TAG + index_of(me, mine);
    if (now->kind == STEP_SEND || now->kind == STEP_RECEIVE)
        mine->batches[mine->started % MOST_PENDING] = (uint8_t)now->batch;
    if (now->kind == STEP_SEND)
        MPI_Isend(me->data, (int)now->bytes, MPI_BYTE, now->peer, tag, MPI_COMM_WORLD,
                  next_request(mine));
    else if (now->kind == STEP_RECEIVE)
        MPI_Irecv(me->data, (int)now->bytes, MPI_BYTE, now->peer, tag, MPI_COMM_WORLD,
                  next_request(mine));
    else if (now->kind == STEP_WAIT)
        await_batches(mine, now);
    else if (now->kind == STEP_SIGNAL)
        publish(me, &memories[me->rank].signals[cell_index], signal);
    else if (now->kind == STEP_AWAIT)
        mine->owes |= watch_for(me, mine, me->neighbours[now->peer],
                                &memories[me->neighbours[now->peer]].signals[cell_index], signal);
}

/* The request that the lane waits for, if any. */
static MPI_Request *blocker(lane *mine)
{
    while (mine->awaited >= 0 && mine->started > mine->awaited &&
           mine->requests[mine->started - 1] == MPI_REQUEST_NULL)
        mine->started--;
    if (mine->started == mine->awaited)
        mine->awaited = -1;
    return mine->awaited < 0 ? NULL : &mine->requests[mine->started - 1];
}

/* Returns whether the lane's pass has finished. */
static bool advance(const player *me, lane *mine)
{
    while (!blocker(mine)) {
        if (mine->frame_checks < me->local_ranks) {
            int local = mine->frame_checks++, other = me->neighbours[local];
            if (other != me->rank && rank_set_has(&me->section->readers, local))
                watch_for(me, mine, other, &memories[other].left,
                          mine->frame - frames_ahead(me->section->slot_bytes));
        } else if (mine->next < me->plan->steps + me->section->end) {
            take_step(me, mine);
        } else if (mine->owes) {
            pay(me, mine);
        } else {
            return true;
        }
    }
    return false;
}

static void start_pass(const player *me, lane *mine)
{
    mine->next = me->plan->steps + me->section->first;
    mine->awaited = -1;
    mine->woken = false;
    if (me->section->has_frame)
        mine->frame = ++memories[me->rank].started;
    bool reuses = me->section->writes_frame && mine->frame > frames_ahead(me->section->slot_bytes);
    mine->frame_checks = reuses ? 0 : me->local_ranks;
}

static void wait_for_either(player *me)
{
    MPI_Request *blockers[LANES], copies[LANES];
    for (int i = 0; i < LANES; i++)
        copies[i] = (blockers[i] = blocker(&me->lanes[i])) ? *blockers[i] : MPI_REQUEST_NULL;
    int done = blockers[0] ? 0 : 1;
    if (blockers[0] && blockers[1])
        MPI_Waitany(LANES, copies, &done, MPI_STATUS_IGNORE);
    else
        MPI_Wait(&copies[done], MPI_STATUS_IGNORE);
    if (blockers[done])
        *blockers[done] = MPI_REQUEST_NULL;
}

static void run_section(player *me)
{
    size_t lanes = (size_t)section_lanes(me->section), started = 0;
    for (size_t finished = 0; finished < me->section->passes;) {
        while (started < me->section->passes && started - finished < lanes)
            start_pass(me, &me->lanes[started++ % lanes]);
        lane *oldest = &me->lanes[finished % lanes];
        if (advance(me, oldest)) {
            if (me->section->has_frame)
                publish(me, &memories[me->rank].left, oldest->frame);
            finished++;
            continue;
        }
        if (started - finished > 1)
            advance(me, &me->lanes[(finished + 1) % lanes]);
        wait_for_either(me);
    }
}

void simulate_plan(const plan *steps, int rank, void *data)
{
    int node = world->nodes.part_of[rank];
    MPI_Request requests[LANES][MOST_PENDING];
    player me = {steps,
                 NULL,
                 part_members(&world->nodes, node),
                 rank,
                 world->local_index[rank],
                 part_size(&world->nodes, node),
                 data};
    for (int i = 0; i < LANES; i++)
        me.lanes[i] = (lane){.awaited = -1, .requests = requests[i]};
    for (me.section = steps->sections; me.section < steps->sections + steps->section_count;
         me.section++)
        run_section(&me);
}
