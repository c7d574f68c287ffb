/* Tree scan, after Brent and Kung. Each rank adds up the subtree that ends with it, and adds that
 * total to the prefix from before the subtree, which gives the next rank its prefix. Data flows
 * only to higher ranks, so the lower ones run ahead. It takes up to twice the rounds of recursive
 * doubling, but about two messages and two additions a rank. */
#include "algorithms/call/segments.h"
#include "algorithms/catalogue.h"
#include "algorithms/patterns/tree.h"
#include "algorithms/scan/prefix.h"

/* The vectors that a rank writes for others, in their order in its slot: the next rank's prefix,
 * its subtree's total, and its own prefix if that came by message. */
enum { NEXT_PREFIX, TOTAL, OWN_PREFIX };
enum { TOTAL_STAGE = 1, PREFIX_STAGE };

typedef struct scanner {
    builder *plan;
    const call *call;
    const node *here; /* NULL if everything goes by message */
    int radix;
} scanner;

/* The size of the largest subtree that ends before this member. */
static int width_before(const scanner *self, int index)
{
    int width = 1;
    while (index / width % self->radix == 0)
        width *= self->radix;
    return width;
}

static bool is_local(const scanner *self, int index)
{
    return self->here && index >= self->here->ranks[0] &&
           index - self->here->ranks[0] < self->here->size;
}

static span posting(const scanner *self, int index, int which)
{
    size_t bytes = self->call->input.bytes;
    return span_part(node_slot(self->here, index - self->here->ranks[0]), (size_t)which * bytes,
                     bytes);
}

/* Returns where a member's total lies. For a subtree that starts at rank 0, the total is also the
 * next rank's prefix. */
static int place_of_total(const scanner *self, int index)
{
    return width_before(self, index + 1) == index + 1 ? NEXT_PREFIX : TOTAL;
}

/* Returns where to read a vector from member `from`. If it comes as a message, it is there only
 * after the next wait. */
static span fetch(const scanner *self, int from, int which, int stage, span room)
{
    if (is_local(self, from)) {
        node_await(self->here, from - self->here->ranks[0], stage);
        return posting(self, from, which);
    }
    room = room.bytes ? room : plan_scratch(self->plan, self->call->input.bytes);
    plan_receive(self->plan, room, member(self->call->group, from));
    return room;
}

static void hand_to(const scanner *self, int to, span data)
{
    if (is_local(self, to))
        plan_add_reader(self->plan, node_local_index(self->here, to - self->here->ranks[0]));
    else
        plan_send(self->plan, data, member(self->call->group, to));
}

/* Whether a member builds on the prefix of `base`, because its subtree of this width begins there.
 */
static bool builds_on(const scanner *self, int base, int64_t width)
{
    return base + width < self->call->group.size &&
           width_before(self, (int)(base + width)) == width;
}

static span add_subtree(const scanner *self, int width)
{
    const call *call = self->call;
    int me = call->group.me, count = 0, size = call->group.size;
    summand *summands = builder_array(
        self->plan, (size_t)(self->radix - 1) * (size_t)rounds_to_reach(width, self->radix) + 1,
        sizeof *summands);
    for (int part = width / self->radix; part >= 1; part /= self->radix)
        for (int from = me - (self->radix - 1) * part; from < me; from += part)
            summands[count++].data =
                fetch(self, from, place_of_total(self, from), TOTAL_STAGE, NO_SPAN);
    summands[count] = (summand){call->input, count};
    plan_wait(self->plan);

    int64_t parent_end = (int64_t)round_up((size_t)me + 1, (size_t)width * (size_t)self->radix);
    int parent = parent_end < size ? (int)parent_end - 1 : NOBODY, which = place_of_total(self, me);
    bool is_posted = is_local(self, parent) || (which == NEXT_PREFIX && is_local(self, me + 1));
    span total = is_posted ? posting(self, me, which)
                 : count   ? plan_scratch(self->plan, call->input.bytes)
                           : call->input;
    plan_sum(self->plan, total, summands, count + 1);
    if (is_local(self, parent))
        plan_signal(self->plan, TOTAL_STAGE);
    if (parent != NOBODY)
        hand_to(self, parent, total);
    return total;
}

/* Fetches the prefix of member `of`. The first rank of a node passes its prefix on to the node's
 * other ranks, which saves them a message. */
static span fetch_prefix(const scanner *self, int of)
{
    int me = self->call->group.me;
    if (of == 0)
        return NO_SPAN;
    bool is_passed_on = is_local(self, of) && !is_local(self, of - 1) && is_local(self, of + 1) &&
                        width_before(self, of) > 1;
    span prefix = is_passed_on && of != me
                      ? fetch(self, of, OWN_PREFIX, PREFIX_STAGE, NO_SPAN)
                      : fetch(self, of - 1, NEXT_PREFIX, PREFIX_STAGE,
                              is_passed_on ? posting(self, me, OWN_PREFIX) : NO_SPAN);
    for (int64_t width = self->radix; is_passed_on && of == me && width <= width_before(self, me);
         width *= self->radix)
        if (builds_on(self, me, width) && is_local(self, (int)(me + width - 1)))
            hand_to(self, (int)(me + width - 1), prefix);
    plan_wait_for_receives(self->plan);
    return prefix;
}

static void pass_prefix_on(const scanner *self, span before, span total)
{
    int next = self->call->group.me + 1;
    span prefix = !before.bytes          ? total
                  : is_local(self, next) ? posting(self, next - 1, NEXT_PREFIX)
                                         : plan_scratch(self->plan, total.bytes);
    plan_reduce(self->plan, prefix, before, total);
    if (is_local(self, next))
        plan_signal(self->plan, PREFIX_STAGE);
    hand_to(self, next, prefix);
    const partition *runs = self->here ? self->here->levels.parts : NULL;
    for (int64_t width = self->radix; width <= width_before(self, next); width *= self->radix) {
        int to = (int)(next + width - 1);
        if (builds_on(self, next, width) &&
            (!runs || is_local(self, to) || runs->part_of[to] != runs->part_of[next]))
            hand_to(self, to, prefix);
    }
}

void scan_by_tree(builder *plan, const call *call, const node *here)
{
    int me = call->group.me, size = call->group.size;
    scanner self = {plan, call, here,
                    call->work.order == ANY_ORDER ? radix_of(&call->configuration, size) : 2};
    int width = width_before(&self, me + 1);
    bool is_last = me == size - 1;
    span before = NO_SPAN;
    if (!is_last) {
        span total = add_subtree(&self, width);
        before = fetch_prefix(&self, me + 1 - width);
        pass_prefix_on(&self, before, total);
    }
    span prefix = width == 1 && !is_last ? before : fetch_prefix(&self, me);
    /* In place, the output must not be written while the input is still being sent. */
    if (same_place(call->input.at, call->output.at))
        plan_wait(plan);
    finish_scan(plan, call, prefix);
}

static void build(builder *plan, const call *call)
{
    int radix = radix_of(&call->configuration, call->group.size),
        copies = 4 + (radix - 1) * (rounds_to_reach(call->group.size, radix) - 1);
    for (segments each = segments_of(plan, call, segment_for(call, copies)); segments_next(&each);)
        scan_by_tree(plan, &each.call, NULL);
}

const algorithm scan_binomial = {
    .name = "binomial", .takes_radix = true, .build = build, .cost = tree_scan_cost};
