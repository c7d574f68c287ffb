/* The meaning of each kind of step on the verifier's symbolic machine (machine.h). */
#include "algorithms/verifier/machine.h"

#include <string.h>

const char must_wait[] = "it waits for ever";

/* A rank, about to take a step. */
typedef struct actor {
    machine *all;
    rank_state *state;
    node_state *node;
    int rank, local_ranks;
    uint32_t *known;
    viewpoint view;
} actor;

typedef struct location {
    buffer *buffer;
    ptrdiff_t offset;
} location;

static location locate(const actor *me, place at, size_t bytes)
{
    ptrdiff_t moved = at.offset + (ptrdiff_t)(me->state->pass * me->state->section->stride);
    if (at.space == SPACE_INPUT || at.space == SPACE_OUTPUT)
        return (location){at.space == SPACE_INPUT ? &me->all->buffers[me->rank].input
                                                  : &me->all->buffers[me->rank].output,
                          moved};
    if (at.space == SPACE_TEMPORARY || at.space == SPACE_SCRATCH)
        return at.space == SPACE_TEMPORARY ? (location){&me->state->temporary, moved}
                                           : (location){&me->state->scratch, at.offset};
    if (at.space == SPACE_NONE || !me->state->section->has_frame || at.owner < 0 ||
        at.owner >= me->local_ranks)
        return (location){0};
    if (at.owner != me->all->resources.layout->local_index[me->rank] && at.space != SPACE_NOTE)
        me->all->result.shared_lines += divide_up(bytes, CACHE_LINE);
    frame_share *share = &me->node->shares[at.owner];
    if (at.space == SPACE_VIEW && share->offered)
        return (location){share->offered,
                          share->offered_at + me->state->section->view_shift + at.offset};
    return (location){at.space == SPACE_NOTE ? &share->note : &share->slot, at.offset};
}

static const char *read_at(const actor *me, location from, size_t bytes, values *found)
{
    return buffer_read(me->all->memory, from.buffer, from.offset, bytes, me->view, found);
}

static const char *write_at(const actor *me, location to, values data)
{
    return buffer_write(me->all->memory, to.buffer, to.offset, data, me->view);
}

static bool overlap(location a, location b, size_t bytes)
{
    return a.buffer == b.buffer && a.offset < b.offset + (ptrdiff_t)bytes &&
           b.offset < a.offset + (ptrdiff_t)bytes;
}

static const char *copy(const actor *me, location to, location from, size_t bytes)
{
    values data;
    if (!bytes)
        return NULL;
    const char *fault = overlap(to, from, bytes) ? "it copies onto its own source"
                                                 : read_at(me, from, bytes, &data);
    return fault ? fault : write_at(me, to, data);
}

static const char *combine(machine *all, values left, values right, values *sum)
{
    *sum = (values){arena_take(all->memory, left.count + right.count, sizeof(value)), 0};
    for (value *a = left.parts, *b = right.parts; a < left.parts + left.count;) {
        value both = *a;
        both.bytes = smaller(a->bytes, b->bytes);
        if (a->content != DATA || b->content != DATA || a->position != b->position)
            return "it combines different elements";
        if (both.bytes % all->element || both.position % (ptrdiff_t)all->element)
            return "it splits an element";
        if (!(both.term = terms_combine(&all->terms, a->term, b->term)))
            return "it counts a rank twice";
        sum->parts[sum->count++] = both;
        *a = value_after(*a, both.bytes);
        *b = value_after(*b, both.bytes);
        a += a->bytes == 0;
        b += b->bytes == 0;
    }
    return NULL;
}

static const char *read_summand(const actor *me, place at, const step *sum, values *found)
{
    location to = locate(me, sum->to, 0), from = locate(me, at, sum->bytes);
    return overlap(to, from, sum->bytes) && to.offset != from.offset
               ? "its result overlaps an operand in part"
               : read_at(me, from, sum->bytes, found);
}

static const char *reduce(const actor *me, const step *now)
{
    values left, right, sum;
    const char *fault = read_summand(me, now->from, now, &left);
    if (fault || (fault = read_summand(me, now->with, now, &right)) ||
        (fault = combine(me->all, left, right, &sum)))
        return fault;
    return write_at(me, locate(me, now->to, now->bytes), sum);
}

static const char *add_summands(const actor *me, const step *now)
{
    values *stack = arena_take(me->all->memory, now->depth + 1U, sizeof *stack);
    const char *fault = NULL;
    int depth = 0;
    for (const step *one = me->state->next - now->peer; !fault && one < me->state->next; one++) {
        if (one->kind != STEP_SUMMAND || depth == now->depth || one->additions > depth)
            return "its summands are no expression";
        fault = read_summand(me, one->from, now, &stack[depth++]);
        for (int i = 0; !fault && i < one->additions; i++, depth--)
            fault = combine(me->all, stack[depth - 2], stack[depth - 1], &stack[depth - 2]);
    }
    if (!fault && depth != 1)
        return "its summands are no expression";
    return fault ? fault : write_at(me, locate(me, now->to, now->bytes), *stack);
}

static uint64_t grant_hash(location granted, size_t bytes, int copier, bool pulls, bool is_exposed)
{
    uint64_t stretch = hash_word(
        hash_word((uintptr_t)granted.buffer, bytes ? (uint64_t)granted.offset : 0), bytes);
    return hash_word(stretch, 4 * (uint64_t)copier + 2 * (uint64_t)is_exposed + pulls);
}

static const char *grant(const actor *me, const step *now)
{
    bool pulls = now->from.space != SPACE_NONE, is_exposed = now->with.space != SPACE_NONE;
    me->state->has_open_grants = true;
    me->all->unmatched_grants += grant_hash(
        locate(me, pulls ? now->from : now->to, 0), now->bytes,
        layout_neighbour(me->all->resources.layout, me->rank, now->peer), pulls, is_exposed);
    values address;
    const char *fault =
        is_exposed ? read_at(me, locate(me, now->with, 0), sizeof(void *), &address) : NULL;
    return fault || !is_exposed || address.parts->content == ADDRESS ? fault
                                                                     : "it finds no address";
}

static const char *copy_between_ranks(const actor *me, const step *now)
{
    values address;
    const char *fault = me->all->resources.single_copy
                            ? read_at(me, locate(me, now->with, 0), sizeof(void *), &address)
                            : "it needs single copies";
    if (fault)
        return fault;
    const partition *nodes = &me->all->resources.layout->nodes;
    int owner = part_members(nodes, nodes->part_of[me->rank])[now->peer];
    if (address.parts->content != ADDRESS || address.parts->term != me->all->terms.of_rank[owner])
        return "it finds no address of that rank's";
    bool pulls = now->kind == STEP_PULL;
    location theirs = {address.parts->buffer,
                       address.parts->position + (pulls ? now->from : now->to).offset};
    me->all->result.shared_lines += divide_up(now->bytes, CACHE_LINE);
    me->all->unmatched_grants -= grant_hash(theirs, now->bytes, me->rank, pulls, now->is_exposed);
    return pulls ? copy(me, locate(me, now->to, 0), theirs, now->bytes)
                 : copy(me, theirs, locate(me, now->from, 0), now->bytes);
}

static value stamp_by(const actor *me, int rank, const step *now)
{
    if (step_stamps_nothing(now))
        return (value){.bytes = STAMP_BYTES, .content = ZEROS};
    uint64_t lengths = hash_word(hash_word(0, now->bytes), (uint64_t)now->with.offset);
    return (value){STAMP_BYTES, (ptrdiff_t)(lengths >> 2), me->all->terms.of_rank[rank], NULL,
                   STAMP};
}

static const char *check_stamp(const actor *me, const step *now)
{
    if (now->peer < 0 || now->peer >= me->all->ranks)
        return "its peer is no rank";
    values found;
    const char *fault = read_at(me, locate(me, now->from, STAMP_BYTES), STAMP_BYTES, &found);
    value wanted = stamp_by(me, now->peer, now);
    /* Segmenting may have cut the stamp into several parts. */
    for (size_t i = 0; !fault && i < found.count; i++) {
        const value *part = &found.parts[i];
        if (part->content != wanted.content ||
            (wanted.content == STAMP &&
             (part->term != wanted.term || part->position != wanted.position)))
            fault = "it finds no stamp of these lengths";
        wanted = value_after(wanted, part->bytes);
    }
    return fault;
}

static news tell(const actor *me)
{
    size_t threads = (size_t)me->all->ranks * LANES;
    if (!me->state->snapshot)
        me->state->snapshot = memcpy(arena_take(me->all->memory, threads, sizeof(uint32_t)),
                                     me->known, threads * sizeof(uint32_t));
    return (news){me->state->snapshot, me->view.until, me->state->now};
}

static double later(double a, double b)
{
    return a > b ? a : b;
}

static void learn(const actor *me, news heard)
{
    /* A thread that already knows of the sender's moment also knows all that the sender knew then,
     * so the clocks need no merge. */
    if (heard.known && me->known[heard.at.thread] < heard.at.time) {
        for (int thread = 0; thread < me->all->ranks * LANES; thread++)
            me->known[thread] =
                me->known[thread] > heard.known[thread] ? me->known[thread] : heard.known[thread];
        me->known[heard.at.thread] = heard.at.time;
        me->state->snapshot = NULL;
    }
    me->state->now = (timing){later(me->state->now.rounds, heard.timing.rounds),
                              later(me->state->now.bytes, heard.timing.bytes)};
}

static const char *match(machine *all, transfer *mine)
{
    bool sends = mine->step->kind == STEP_SEND;
    int sender = sends ? mine->rank : mine->step->peer,
        receiver = sends ? mine->step->peer : mine->rank;
    transfer **link = &all->unmatched[(size_t)sender * (size_t)all->ranks + (size_t)receiver];
    while (*link && ((*link)->step->kind == mine->step->kind || (*link)->lane != mine->lane))
        link = &(*link)->next;
    if (!*link) {
        *link = mine;
        return NULL;
    }
    mine->partner = *link;
    mine->partner->partner = mine;
    *link = mine->partner->next;
    return mine->step->bytes == mine->partner->step->bytes
               ? NULL
               : "the two ends of its message differ in length";
}

/* A message's buffer is in use from its start to the next wait for its batch. */
static const char *start_transfer(actor *me, const step *now)
{
    rank_state *state = me->state;
    const step *wait = state->next, *end = state->plan->steps + state->section->end;
    while (wait < end && (wait->kind != STEP_WAIT || wait_leaves(wait, now->batch)))
        wait++;
    if (wait == end || now->peer < 0 || now->peer >= me->all->ranks || now->peer == me->rank)
        return wait == end ? "nothing waits for its message" : "its peer is no other rank";
    transfer *mine = arena_take(me->all->memory, 1, sizeof *mine);
    *mine = (transfer){.step = now, .rank = me->rank, .lane = lane_of(state)};
    state->started =
        arena_grow(me->all->memory, state->started, state->started_count, sizeof(transfer *));
    state->started[state->started_count++] = mine;

    if (now->kind == STEP_SEND) {
        if (me->all->messages_tell)
            mine->news = tell(me);
        state->sending_until = later(state->sending_until, state->now.bytes) + (double)now->bytes;
        mine->news.timing = (timing){state->now.rounds + 1, state->sending_until};
    }
    me->view.until.time += (uint32_t)(wait - state->next);
    value nothing_yet = {.bytes = now->bytes};
    const char *fault =
        !now->bytes ? NULL
        : now->kind == STEP_SEND
            ? read_at(me, locate(me, now->from, now->bytes), now->bytes, &mine->data)
            : write_at(me, locate(me, now->to, now->bytes), (values){&nothing_yet, 1});
    return fault ? fault : match(me->all, mine);
}

static const char *finish_transfers(const actor *me, const step *wait)
{
    rank_state *state = me->state;
    for (size_t i = 0; i < state->started_count; i++)
        if (!state->started[i]->partner && !wait_leaves(wait, state->started[i]->step->batch))
            return must_wait;
    me->known[me->view.until.thread] = me->view.until.time;
    timing done = {state->now.rounds + 1, later(state->now.bytes, state->sending_until)};
    size_t left = 0;
    for (size_t i = 0; i < state->started_count; i++) {
        const transfer *mine = state->started[i], *theirs = mine->partner;
        if (wait_leaves(wait, mine->step->batch)) {
            state->started[left++] = state->started[i];
            continue;
        }
        if (mine->step->kind == STEP_SEND) {
            state->sent++;
            continue;
        }
        state->received++;
        learn(me, theirs->news);
        state->receiving_until =
            later(state->receiving_until + (double)mine->step->bytes, theirs->news.timing.bytes);
        const char *fault =
            mine->step->bytes ? write_at(me, locate(me, mine->step->to, 0), theirs->data) : NULL;
        if (fault)
            return fault;
    }
    state->now =
        (timing){later(state->now.rounds, done.rounds), later(done.bytes, state->receiving_until)};
    state->started_count = left;
    return NULL;
}

static const char *signal_stage(const actor *me, int stage)
{
    frame_share *share = &me->node->shares[me->all->resources.layout->local_index[me->rank]];
    if (stage < 1 ||
        (share->signal_count && share->signals[share->signal_count - 1].stage >= stage))
        return "its stage does not follow the last one";
    share->signals =
        arena_grow(me->all->memory, share->signals, share->signal_count, sizeof(signal_record));
    share->signals[share->signal_count++] = (signal_record){stage, tell(me)};
    return NULL;
}

static bool is_reader_of(const actor *me, int owner)
{
    return rank_set_has(&me->node->shares[owner].section->readers,
                        me->all->resources.layout->local_index[me->rank]);
}

static const char *await_stage(const actor *me, int local_rank, int stage)
{
    const frame_share *share = &me->node->shares[local_rank];
    for (size_t i = 0; i < share->signal_count; i++) {
        if (share->signals[i].stage >= stage) {
            learn(me, share->signals[i].news);
            me->all->result.shared_lines++;
            return is_reader_of(me, local_rank) ? NULL : "it awaits a rank that does not expect it";
        }
    }
    return must_wait;
}

/* Checks an access to another rank's note or slot. Only a signal tells where its owner's slot lies,
 * and the owner keeps the slot only for its declared readers. */
static const char *check_access(const actor *me, place at)
{
    if (at.space < SPACE_SLOT || !me->state->section->has_frame || at.owner < 0 ||
        at.owner >= me->local_ranks || at.owner == me->all->resources.layout->local_index[me->rank])
        return NULL;
    const frame_share *share = &me->node->shares[at.owner];
    if (!share->signal_count ||
        me->known[share->signals->news.at.thread] < share->signals->news.at.time)
        return "it uses a rank's memory before that rank has signalled";
    return is_reader_of(me, at.owner) ? NULL
                                      : "it uses the memory of a rank that does not expect it";
}

static frame_share *own_share(const actor *me)
{
    return &me->node->shares[me->all->resources.layout->local_index[me->rank]];
}

/* The offer is written to the note, so no later step may write there. */
static const char *offer(const actor *me, const step *now)
{
    location start = locate(me, now->from, 0);
    if (own_share(me)->signal_count)
        return "it offers a buffer after its first signal";
    own_share(me)->offered = me->all->shapes[me->rank].is_shared ? start.buffer : NULL;
    own_share(me)->offered_at = start.offset;
    own_share(me)->note.read_only = true;
    return NULL;
}

static const char *take(actor *me, const step *now)
{
    bool on_node = now->kind >= STEP_SIGNAL;
    if (on_node &&
        (!me->state->section->has_frame || now->peer < 0 || now->peer >= me->local_ranks))
        return "it needs a frame, and a rank of its node";
    if (now->condition && (own_share(me)->offered != NULL) != (now->condition == IF_OFFERED))
        return NULL;
    if (now->to.space == SPACE_VIEW)
        return "it writes to a view";
    const place places[] = {now->to, now->from, now->with};
    for (size_t i = 0; now->kind != STEP_AWAIT && i < LENGTH(places); i++) {
        const char *fault = check_access(me, places[i]);
        if (fault)
            return fault;
    }
    switch ((step_kind)now->kind) {
    case STEP_COPY:
        return copy(me, locate(me, now->to, now->bytes), locate(me, now->from, now->bytes),
                    now->bytes);
    case STEP_ZERO:
        return write_at(me, locate(me, now->to, now->bytes),
                        (values){&(value){.bytes = now->bytes, .content = ZEROS}, 1});
    case STEP_REDUCE:
        return reduce(me, now);
    case STEP_SUMMAND:
        return NULL;
    case STEP_SUM:
        return add_summands(me, now);
    case STEP_SEND:
    case STEP_RECEIVE:
        return start_transfer(me, now);
    case STEP_WAIT:
        return finish_transfers(me, now);
    case STEP_STAMP: {
        value stamp = stamp_by(me, me->rank, now);
        return write_at(me, locate(me, now->to, STAMP_BYTES), (values){&stamp, 1});
    }
    case STEP_CHECK:
        return check_stamp(me, now);
    case STEP_SIGNAL:
        return signal_stage(me, now->stage);
    case STEP_AWAIT:
        return await_stage(me, now->peer, now->stage);
    case STEP_OFFER:
        return offer(me, now);
    case STEP_EXPOSE: {
        location data = locate(me, now->from, 0);
        value address = {now->bytes, data.offset, me->all->terms.of_rank[me->rank], data.buffer,
                         ADDRESS};
        return write_at(me, locate(me, now->to, now->bytes), (values){&address, 1});
    }
    case STEP_PULL:
    case STEP_PUSH:
        return copy_between_ranks(me, now);
    case STEP_GRANT:
        return grant(me, now);
    case STEP_REVOKE:
        me->state->has_open_grants = false;
        return NULL;
    }
    return "it is of no known kind";
}

const char *machine_step(machine *all, int rank)
{
    rank_state *state = &all->states[rank];
    const partition *nodes = &all->resources.layout->nodes;
    int thread = rank * LANES + lane_of(state), node = nodes->part_of[rank];
    actor me = {
        all, state, &all->nodes[node], rank, part_size(nodes, node), state->known[lane_of(state)]};
    me.view =
        (viewpoint){me.known, {thread, state->time + 1}, .allows_padding = all->numbered_shapes};
    /* A step counts as over from its start, so that its write does not race with its own read. A
     * wait is over only once it has completed. */
    if (state->next->kind != STEP_WAIT)
        me.known[thread] = state->time + 1;
    const char *fault = take(&me, machine_cut_step(all, rank));
    if (!fault) {
        state->time++;
        state->next++;
    }
    return fault;
}
