#include "algorithms/plan/builder.h"

#include "algorithms/plan/collections.h"
#include "algorithms/plan/overlap.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* The first memory lies on plan_write's stack, so short plans, which are built most often, need no
 * temporary allocation. */
enum { FIRST_MEMORY = 4096, FIRST_STEPS = 16, FIRST_SECTIONS = 4 };

typedef struct chunk {
    struct chunk *next;
    max_align_t memory[];
} chunk;

struct builder {
    plan plan;
    section current;
    size_t step_room, section_room;
    int local_rank;
    bool repeating, unwaited, unwaited_receive, has_granted;
    char *free_memory;
    size_t free_bytes;
    chunk *chunks;
    jmp_buf way_out;
};

static void *take_memory(builder *plan, size_t count, size_t each)
{
    size_t bytes = round_up(count * each, sizeof(max_align_t));
    if (bytes > plan->free_bytes) {
        size_t room = larger(bytes, 4 * (size_t)FIRST_MEMORY);
        chunk *added = malloc(sizeof *added + room);
        if (!added)
            longjmp(plan->way_out, 1);
        added->next = plan->chunks;
        plan->chunks = added;
        plan->free_memory = (char *)added->memory;
        plan->free_bytes = room;
    }
    plan->free_memory += bytes;
    plan->free_bytes -= bytes;
    return plan->free_memory - bytes;
}

void *builder_array(builder *plan, size_t count, size_t each)
{
    return memset(take_memory(plan, count, each), 0, count * each);
}

static void *with_room(builder *plan, void *array, size_t count, size_t *room, size_t each)
{
    if (count < *room)
        return array;
    *room *= 2;
    return memcpy(take_memory(plan, *room, each), array, count * each);
}

static bool is_shared(place at)
{
    return at.space == SPACE_SLOT || at.space == SPACE_NOTE;
}

/* If the previous step is an await, records in it what `reader` reads from the awaited rank, so
 * that the executor can prefetch that. */
static void announce(builder *plan, const step *reader)
{
    if (plan->plan.step_count == plan->current.first)
        return;
    step *last = &plan->plan.steps[plan->plan.step_count - 1];
    if (last->kind == STEP_CHECK && last > plan->plan.steps + plan->current.first)
        last--;
    place source =
        is_shared(reader->from) && reader->from.owner == last->peer ? reader->from : reader->with;
    if (last->kind == STEP_AWAIT && reader->kind <= STEP_REDUCE && is_shared(source) &&
        source.owner == last->peer && !same_place(source, reader->to)) {
        last->from = source;
        last->bytes = reader->bytes;
    }
}

static void reach_into_slot(builder *plan, place at, size_t bytes)
{
    if (at.space == SPACE_SLOT && at.owner == plan->local_rank)
        plan->current.slot_bytes = larger(plan->current.slot_bytes, (size_t)at.offset + bytes);
}

static void measure_slot(builder *plan, const step *added)
{
    bool stamps = added->kind == STEP_STAMP || added->kind == STEP_CHECK;
    size_t bytes = stamps ? STAMP_BYTES : added->bytes;
    reach_into_slot(plan, added->to, bytes);
    reach_into_slot(plan, added->from, bytes);
    reach_into_slot(plan, added->with, bytes);
}

static void add(builder *plan, step added)
{
    measure_slot(plan, &added);
    struct plan *built = &plan->plan;
    announce(plan, &added);
    built->steps = with_room(plan, built->steps, built->step_count, &plan->step_room, sizeof added);
    built->steps[built->step_count++] = added;
    plan->has_granted |= added.kind == STEP_GRANT;
    plan->current.writes_frame |=
        (is_shared(added.to) && added.to.owner == plan->local_rank) || added.kind == STEP_SIGNAL;
}

static void end_section(builder *plan)
{
    plan_wait(plan);
    if (plan->has_granted)
        add(plan, (step){.kind = STEP_REVOKE});
    plan->has_granted = false;
    struct plan *built = &plan->plan;
    plan->current.end = built->step_count;
    built->frames += plan->current.has_frame ? plan->current.passes : 0;
    if (plan->current.end > plan->current.first || plan->current.has_frame) {
        built->sections = with_room(plan, built->sections, built->section_count,
                                    &plan->section_room, sizeof(section));
        built->sections[built->section_count++] = plan->current;
    }
    plan->current = (section){.first = built->step_count, .passes = 1};
}

void plan_repeat(builder *plan, size_t passes, size_t stride)
{
    end_section(plan);
    plan->current.passes = passes;
    plan->current.stride = stride;
    plan->repeating = true;
}

void plan_end_repeat(builder *plan)
{
    end_section(plan);
    plan->repeating = false;
}

bool plan_is_repeating(const builder *plan)
{
    return plan->repeating;
}

span plan_scratch(builder *plan, size_t bytes)
{
    size_t *used = plan->repeating ? &plan->current.scratch_bytes : &plan->plan.temporary_bytes;
    span fresh = {{plan->repeating ? SPACE_SCRATCH : SPACE_TEMPORARY, 0, (ptrdiff_t)*used}, bytes};
    *used += round_up(bytes, CACHE_LINE);
    return fresh;
}

static place past(place at, size_t bytes)
{
    at.offset += (ptrdiff_t)bytes;
    return at;
}

void plan_copy(builder *plan, span to, span from)
{
    if (!from.bytes || same_place(to.at, from.at))
        return;
    if (plan->plan.step_count > plan->current.first &&
        (to.at.space != from.at.space || to.at.owner != from.at.owner)) {
        step *last = &plan->plan.steps[plan->plan.step_count - 1];
        if (last->kind == STEP_COPY && !last->condition &&
            same_place(past(last->to, last->bytes), to.at) &&
            same_place(past(last->from, last->bytes), from.at)) {
            last->bytes += from.bytes;
            measure_slot(plan, last);
            return;
        }
    }
    add(plan, (step){.kind = STEP_COPY, .bytes = from.bytes, .to = to.at, .from = from.at});
}

void plan_reduce(builder *plan, span to, span left, span right)
{
    if (left.bytes)
        add(plan, (step){.kind = STEP_REDUCE,
                         .bytes = left.bytes,
                         .to = to.at,
                         .from = left.at,
                         .with = right.at});
}

/* Records in each await before a sum which summand the awaited rank provides. */
static void announce_summands(builder *plan, const summand *summands, int count)
{
    const step *first = plan->plan.steps + plan->current.first;
    step *await = plan->plan.steps + plan->plan.step_count;
    for (const summand *one = summands + count; one-- > summands;) {
        if (await == first || await[-1].kind != STEP_AWAIT)
            return;
        if (is_shared(one->data.at) && one->data.at.owner == await[-1].peer) {
            (--await)->from = one->data.at;
            await->bytes = one->data.bytes;
        }
    }
}

void plan_sum(builder *plan, span to, const summand *summands, int count)
{
    if (count == 1)
        plan_copy(plan, to, summands->data);
    if (count == 2)
        plan_reduce(plan, to, summands[0].data, summands[1].data);
    if (count <= 2 || !to.bytes)
        return;
    announce_summands(plan, summands, count);
    int depth = 0, deepest = 0;
    for (const summand *one = summands; one < summands + count; depth -= one++->additions) {
        deepest = more(deepest, ++depth);
        add(plan, (step){.kind = STEP_SUMMAND,
                         .additions = (uint16_t)one->additions,
                         .bytes = to.bytes,
                         .from = one->data.at});
    }
    add(plan, (step){.kind = STEP_SUM,
                     .depth = (uint16_t)deepest,
                     .peer = count,
                     .bytes = to.bytes,
                     .to = to.at});
}

void plan_zero(builder *plan, span to)
{
    if (to.bytes)
        add(plan, (step){.kind = STEP_ZERO, .bytes = to.bytes, .to = to.at});
}

void plan_stamp(builder *plan, span stamp, int rank, size_t sent, size_t received)
{
    add(plan, (step){.kind = STEP_STAMP,
                     .peer = rank,
                     .bytes = sent,
                     .to = stamp.at,
                     .with = {.owner = rank, .offset = (ptrdiff_t)received}});
}

void plan_check(builder *plan, span stamp, int rank, size_t sent, size_t received)
{
    add(plan, (step){.kind = STEP_CHECK,
                     .peer = rank,
                     .bytes = received,
                     .from = stamp.at,
                     .with = {.owner = rank, .offset = (ptrdiff_t)sent}});
}

void plan_stamp_edge(builder *plan, span stamp, int rank, int block, size_t sent)
{
    add(plan,
        (step){
            .kind = STEP_STAMP, .peer = rank, .bytes = sent, .to = stamp.at, .with.owner = block});
}

void plan_check_edge(builder *plan, span stamp, int rank, int block, size_t received)
{
    add(plan, (step){.kind = STEP_CHECK,
                     .peer = rank,
                     .bytes = received,
                     .from = stamp.at,
                     .with.owner = block});
}

static void add_message(builder *plan, step message)
{
    add(plan, message);
    plan->unwaited = plan->current.has_messages = true;
    plan->unwaited_receive |= message.kind == STEP_RECEIVE;
}

void plan_send(builder *plan, span data, int rank)
{
    if (data.bytes)
        add_message(plan,
                    (step){.kind = STEP_SEND, .peer = rank, .bytes = data.bytes, .from = data.at});
}

void plan_receive(builder *plan, span data, int rank)
{
    if (data.bytes)
        add_message(plan,
                    (step){.kind = STEP_RECEIVE, .peer = rank, .bytes = data.bytes, .to = data.at});
}

void plan_send_token(builder *plan, int rank)
{
    add_message(plan, (step){.kind = STEP_SEND, .peer = rank});
}

void plan_receive_token(builder *plan, int rank)
{
    add_message(plan, (step){.kind = STEP_RECEIVE, .peer = rank});
}

void plan_wait(builder *plan)
{
    if (plan->unwaited)
        add(plan, (step){.kind = STEP_WAIT});
    plan->unwaited = plan->unwaited_receive = false;
}

void plan_wait_for_receives(builder *plan)
{
    if (plan->unwaited_receive)
        plan_wait(plan);
}

void plan_exchange(builder *plan, span sent, int to, span received, int from)
{
    plan_send(plan, sent, to);
    plan_receive(plan, received, from);
    plan_wait(plan);
}

void plan_frame(builder *plan, int own_local_rank)
{
    if (!plan->repeating)
        end_section(plan);
    plan->current.has_frame = true;
    plan->local_rank = own_local_rank;
}

void plan_reserve(builder *plan, span own)
{
    reach_into_slot(plan, own.at, own.bytes);
}

void plan_add_reader(builder *plan, int local_rank)
{
    rank_set_add(&plan->current.readers, local_rank);
}

void plan_add_all_readers(builder *plan)
{
    plan->current.readers = ALL_RANKS;
}

void plan_signal(builder *plan, int stage)
{
    add(plan, (step){.kind = STEP_SIGNAL, .stage = (uint16_t)stage});
}

void plan_await(builder *plan, int local_rank, int stage)
{
    add(plan, (step){.kind = STEP_AWAIT, .stage = (uint16_t)stage, .peer = local_rank});
}

void plan_offer(builder *plan, space buffer)
{
    plan->current.has_views = true;
    add(plan, (step){.kind = STEP_OFFER,
                     .bytes = sizeof(uint64_t),
                     .to = {SPACE_NOTE, plan->local_rank},
                     .from.space = buffer});
}

void plan_copy_unless_offered(builder *plan, span to, span from)
{
    if (from.bytes)
        add(plan, (step){.kind = STEP_COPY,
                         .bytes = from.bytes,
                         .to = to.at,
                         .from = from.at,
                         .condition = UNLESS_OFFERED});
}

span plan_view(builder *plan, span copy, span original)
{
    plan->current.view_shift = original.at.offset - copy.at.offset;
    copy.at.space = SPACE_VIEW;
    return copy;
}

void plan_await_if_offered(builder *plan, int local_rank, int stage)
{
    add(plan, (step){.kind = STEP_AWAIT,
                     .stage = (uint16_t)stage,
                     .peer = local_rank,
                     .condition = IF_OFFERED});
}

void plan_expose(builder *plan, span address, span data)
{
    add(plan,
        (step){.kind = STEP_EXPOSE, .bytes = sizeof(void *), .to = address.at, .from = data.at});
}

void plan_pull(builder *plan, span to, int local_rank, span address, size_t offset, bool is_exposed)
{
    if (to.bytes)
        add(plan, (step){.kind = STEP_PULL,
                         .is_exposed = is_exposed,
                         .peer = local_rank,
                         .bytes = to.bytes,
                         .to = to.at,
                         .from.offset = (ptrdiff_t)offset,
                         .with = address.at});
}

void plan_push(builder *plan, span from, int local_rank, span address, size_t offset,
               bool is_exposed)
{
    if (from.bytes)
        add(plan, (step){.kind = STEP_PUSH,
                         .is_exposed = is_exposed,
                         .peer = local_rank,
                         .bytes = from.bytes,
                         .to.offset = (ptrdiff_t)offset,
                         .from = from.at,
                         .with = address.at});
}

void plan_grant_pull(builder *plan, span data, int local_rank, span their_address)
{
    if (data.bytes)
        add(plan, (step){.kind = STEP_GRANT,
                         .peer = local_rank,
                         .bytes = data.bytes,
                         .from = data.at,
                         .with = their_address.at});
}

void plan_grant_push(builder *plan, span room, int local_rank, span their_address)
{
    if (room.bytes)
        add(plan, (step){.kind = STEP_GRANT,
                         .peer = local_rank,
                         .bytes = room.bytes,
                         .to = room.at,
                         .with = their_address.at});
}

static plan *fair_copy(const plan *written)
{
    plan *built = malloc(plan_bytes(written));
    if (!built)
        return NULL;
    *built = *written;
    built->sections = memcpy(built + 1, written->sections, built->section_count * sizeof(section));
    built->steps = memcpy(built->sections + built->section_count, written->steps,
                          built->step_count * sizeof(step));
    size_t scratch = 0;
    for (const section *part = built->sections; part < built->sections + built->section_count;
         part++)
        scratch = larger(scratch, part->scratch_bytes * (size_t)section_lanes(part));
    built->private_bytes = built->temporary_bytes + scratch;
    return built;
}

/* This is a separate function because longjmp would leave plan_write's own variables undefined. */
static plan *write_or_give_up(builder *plan, void (*write)(builder *, const void *),
                              const void *context)
{
    if (setjmp(plan->way_out))
        return NULL;
    plan->plan.steps = take_memory(plan, plan->step_room, sizeof(step));
    plan->plan.sections = take_memory(plan, plan->section_room, sizeof(section));
    write(plan, context);
    end_section(plan);
    plan_overlap_rounds(&plan->plan);
    plan_mark_collections(&plan->plan);
    return fair_copy(&plan->plan);
}

plan *plan_write(void (*write)(builder *plan, const void *context), const void *context)
{
    _Alignas(max_align_t) char first[FIRST_MEMORY];
    builder sheet = {.current.passes = 1,
                     .step_room = FIRST_STEPS,
                     .section_room = FIRST_SECTIONS,
                     .free_memory = first,
                     .free_bytes = sizeof first};
    plan *built = write_or_give_up(&sheet, write, context);
    for (chunk *used; (used = sheet.chunks); free(used))
        sheet.chunks = used->next;
    return built;
}
