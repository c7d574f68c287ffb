/* Runs the ranks one after another through their sections and passes, until all have finished or
 * none can go on. */
#include "algorithms/verifier/verifier.h"

#include "algorithms/verifier/machine.h"

#include <math.h>
#include <stdio.h>

static const char *enter_frame(machine *all, int rank)
{
    const partition *nodes = &all->resources.layout->nodes;
    rank_state *state = &all->states[rank];
    node_state *node = &all->nodes[nodes->part_of[rank]];
    size_t slot_bytes = state->section->slot_bytes;
    if (!all->resources.slot_limit || slot_bytes > all->resources.slot_limit)
        return "its frame does not fit the team's shared memory";
    if (state->frames_entered == node->frames_opened) {
        if (node->inside)
            return must_wait;
        int count = part_size(nodes, nodes->part_of[rank]);
        *node = (node_state){node->frames_opened + 1, count,
                             arena_take(all->memory, (size_t)count, sizeof(frame_share))};
    }
    state->frames_entered++;
    frame_share *own = &node->shares[all->resources.layout->local_index[rank]];
    own->section = state->section;
    own->slot.end = (ptrdiff_t)slot_bytes;
    own->note.end = state->section->writes_frame ? NOTE_BYTES : 0;
    return NULL;
}

static const char *begin_pass(machine *all, int rank)
{
    rank_state *state = &all->states[rank];
    const char *fault = state->section->has_frame ? enter_frame(all, rank) : NULL;
    if (fault)
        return fault;
    state->next = state->plan->steps + state->section->first;
    state->scratch = (buffer){.end = (ptrdiff_t)state->section->scratch_bytes};
    state->snapshot = NULL;
    return NULL;
}

static void end_pass(machine *all, int rank)
{
    rank_state *state = &all->states[rank];
    if (state->section->has_frame)
        all->nodes[all->resources.layout->nodes.part_of[rank]].inside--;
    state->next = NULL;
    if (++state->pass < state->section->passes)
        return;
    /* A section ends only when both lanes have ended, so merge their clocks. */
    for (int thread = 0; thread < all->ranks * LANES; thread++) {
        uint32_t *first = &state->known[0][thread], *second = &state->known[1][thread];
        *first = *second = *first > *second ? *first : *second;
    }
    state->pass = 0;
    state->section++;
}

static bool is_through(const rank_state *state)
{
    return state->section == state->plan->sections + state->plan->section_count;
}

static const char *hand_back(machine *all, int rank)
{
    rank_state *state = &all->states[rank];
    buffer *owned[] = {&all->buffers[rank].input, &all->buffers[rank].output, &state->temporary};
    const char *fault = NULL;
    for (size_t i = 0; i < sizeof owned / sizeof(buffer *) && !fault; i++)
        fault = buffer_hand_back(owned[i], (viewpoint){state->known[0]});
    return fault;
}

/* Runs a rank as far as it can go. Returns NULL once it has finished, or else must_wait or a
 * fault. */
static const char *run_rank(machine *all, int rank, bool *moved)
{
    rank_state *state = &all->states[rank];
    while (!is_through(state)) {
        const char *fault = NULL;
        if (!state->next)
            fault = begin_pass(all, rank);
        else if (state->next < state->plan->steps + state->section->end)
            fault = machine_step(all, rank);
        else
            end_pass(all, rank);
        if (fault)
            return fault;
        *moved = true;
    }
    return state->temporary.gone ? NULL : hand_back(all, rank);
}

static bool reject(machine *all, int rank, const char *fault)
{
    static const char *const kinds[] = {
        "copy",  "zero",   "reduce", "summand", "sum",    "send", "receive", "wait",  "stamp",
        "check", "signal", "await",  "offer",   "expose", "pull", "push",    "grant", "revoke"};
    const rank_state *state = &all->states[rank];
    char *text = all->result.fault;
    if (state->next)
        snprintf(text, sizeof all->result.fault, "rank %d, pass %zu, step %td (%s): %s", rank,
                 state->pass, state->next - state->plan->steps, kinds[state->next->kind], fault);
    else
        snprintf(text, sizeof all->result.fault, "rank %d: %s", rank, fault);
    return false;
}

static bool run_all(machine *all)
{
    for (bool moved = true;;) {
        int waiting = NOBODY;
        bool stuck = !moved;
        moved = false;
        for (int rank = all->ranks - 1; rank >= 0; rank--) {
            const char *fault = run_rank(all, rank, &moved);
            if (fault && fault != must_wait)
                return reject(all, rank, fault);
            waiting = fault ? rank : waiting;
        }
        if (waiting == NOBODY)
            return true;
        if (stuck)
            return reject(all, waiting, must_wait);
    }
}

static bool check_ending(machine *all, collective kind)
{
    for (int rank = 0; rank < all->ranks; rank++) {
        const rank_state *state = &all->states[rank];
        if (all->nodes[all->resources.layout->nodes.part_of[rank]].frames_opened !=
                state->frames_entered ||
            state->frames_entered != state->plan->frames)
            return reject(all, rank, "it has fewer frames than its node");
        if (state->has_open_grants)
            return reject(all, rank, "it returns without revoking the access that it has granted");
        for (int other = 0; kind == BARRIER && other < all->ranks; other++)
            if (other != rank && !state->known[0][(size_t)other * LANES])
                return reject(all, rank, "it may leave the barrier before all have entered");
        cost *worst = &all->result.measured;
        double most = (double)larger(state->sent, state->received);
        *worst = (cost){fmax(worst->rounds, state->now.rounds),
                        fmax(worst->bytes, state->now.bytes), fmax(worst->burst, most)};
        all->result.messages += state->sent;
    }
    return !all->unmatched_grants ||
           reject(all, 0, "the ranges that ranks grant are not those that others copy");
}

static proof_result verify(const shape *shapes, plan *const *plans, resources where, bool numbered)
{
    arena memory = {0};
    size_t ranks = (size_t)where.layout->size;
    machine all = {.memory = &memory,
                   .terms = terms_for(&memory, (int)ranks),
                   .resources = where,
                   .ranks = (int)ranks,
                   .numbered_shapes = numbered ? shapes : NULL,
                   .element = shapes->element,
                   .shapes = shapes,
                   .messages_tell = shapes->collective == BARRIER};
    all.states = arena_take(&memory, ranks, sizeof(rank_state));
    all.buffers = arena_take(&memory, ranks, sizeof(user_buffers));
    all.nodes = arena_take(&memory, (size_t)where.layout->nodes.count, sizeof(node_state));
    all.unmatched = arena_take(&memory, ranks * ranks, sizeof(transfer *));
    for (int rank = 0; rank < all.ranks; rank++) {
        rank_state *state = &all.states[rank];
        *state = (rank_state){.plan = plans[rank],
                              .section = plans[rank]->sections,
                              .temporary.end = (ptrdiff_t)plans[rank]->temporary_bytes};
        for (int i = 0; i < LANES; i++)
            state->known[i] = arena_take(&memory, ranks * LANES, sizeof(uint32_t));
        semantics_fill(&all.terms, shapes, all.ranks, rank, &all.buffers[rank]);
    }
    workload work = workload_of(shapes, where);
    all.result.right = run_all(&all) && check_ending(&all, shapes->collective) &&
                       semantics_check(&all.terms, shapes, &work, all.buffers, &all.result);
    arena_free(&memory);
    return all.result;
}

proof_result verify_plans(const shape *shapes, plan *const *plans, resources where)
{
    return verify(shapes, plans, where, false);
}

proof_result verify_numbered_plans(const shape *shapes, plan *const *plans, resources where)
{
    return verify(shapes, plans, where, true);
}
