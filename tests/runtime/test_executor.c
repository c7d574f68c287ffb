/* The executor on a made-up transport: all ranks in one thread, with no job, UCX or MPI. */
#include "algorithms/build.h"
#include "algorithms/registry.h"
#include "harness/made_up_node.h"
#include "runtime/execution/binding.h"
#include "runtime/execution/executor.h"
#include "runtime/execution/private_memory.h"

#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, COUNT = 5000, MOST_TRANSFERS = 256 };

/* A network that buffers nothing: a send ends when its receive is there. */
typedef struct transfer {
    shim_batch *batch;
    shim_tag tag;
    int receiver;
    void *data;
    size_t bytes;
    bool sends;
} transfer;

static transfer waiting[MOST_TRANSFERS];
static int waiting_count;
static shim shims[RANKS];

static bool match(const transfer *a, const transfer *b)
{
    return a->sends != b->sends && a->receiver == b->receiver && a->tag.source == b->tag.source &&
           a->tag.digest == b->tag.digest && a->tag.step == b->tag.step;
}

static void drop(int index)
{
    waiting[index].batch->pending--;
    memmove(&waiting[index], &waiting[index + 1],
            (size_t)(--waiting_count - index) * sizeof *waiting);
}

static void post(transfer mine)
{
    for (int i = 0; i < waiting_count; i++) {
        if (!match(&waiting[i], &mine))
            continue;
        const transfer *from = mine.sends ? &mine : &waiting[i],
                       *to = mine.sends ? &waiting[i] : &mine;
        if (from->bytes != to->bytes) {
            to->batch->failure = COLL_ERROR_MISMATCH;
            to->batch->failed_peer = to->tag.source;
        } else if (to->bytes) {
            memcpy(to->data, from->data, to->bytes);
        }
        drop(i);
        return;
    }
    assert_true(waiting_count < MOST_TRANSFERS);
    mine.batch->pending++;
    waiting[waiting_count++] = mine;
}

static void made_up_send(shim *self, shim_batch *batch, int peer, shim_tag tag, const void *data,
                         size_t bytes, bool confirmed)
{
    (void)self, (void)confirmed;
    post((transfer){batch, tag, peer, (void *)data, bytes, true});
}

static void made_up_receive(shim *self, shim_batch *batch, shim_tag tag, void *data, size_t bytes,
                            size_t *length)
{
    assert_null(length);
    post((transfer){batch, tag, (int)(self - shims), data, bytes, false});
}

static void made_up_abandon(shim *self, shim_batch *batch)
{
    (void)self;
    for (int i = waiting_count - 1; i >= 0; i--)
        if (waiting[i].batch == batch)
            drop(i);
}

/* Two nodes of two ranks. */
static made_up_node nodes[2];
static made_up_team node_teams[2];
static team_transport teams[RANKS];

static int set_up(void **unused)
{
    static const locality places[RANKS] = {{.node = 1}, {.node = 1}, {.node = 2}, {.node = 2}};
    static traffic_counts traffic;
    static uint32_t debts[RANKS][RANKS];
    layout *all = layout_create(places, NULL, RANKS);
    for (int i = 0; i < 2; i++) {
        made_up_node_open(&nodes[i], 2, MIB);
        node_teams[i] = made_up_team_create(&nodes[i]);
    }
    for (int rank = 0; rank < RANKS; rank++) {
        shims[rank] = (shim){made_up_send, made_up_receive, .abandon = made_up_abandon};
        teams[rank] = (team_transport){
            rank,         rank % 2, all,          node_teams[rank / 2].of_rank[rank % 2],
            &shims[rank], &traffic, .window = 64, .debts = debts[rank]};
    }
    return unused == NULL;
}

static int tear_down(void **unused)
{
    for (int i = 0; i < 2; i++) {
        made_up_team_close(&nodes[i], node_teams[i]);
        made_up_node_close(&nodes[i]);
    }
    for (int rank = 0; rank < RANKS; rank++)
        private_memory_free(teams[rank].spare_memory);
    private_memory_free_kept();
    layout_release(teams[0].layout);
    return unused == NULL || waiting_count != 0;
}

typedef struct rank_call {
    program steps;
    operation buffers;
    execution active;
    bool done;
    int32_t in[COUNT], out[COUNT];
} rank_call;

static void begin(rank_call *call, int rank, collective kind, size_t count, call_mark mark)
{
    shape wanted = {kind, .commutative = true, .bytes = count * sizeof(int32_t), .element = 4};
    configuration how = {registry_find(kind, "two_level"), registry_find(kind, "binomial"),
                         METHOD_LEADER, .segment = KIB};
    *call = (rank_call){
        .steps.plan = plan_build(&wanted, (resources){teams[rank].layout, 16 * KIB}, &how, rank)};
    plan_bind(call->steps.plan, teams[rank].local_rank, true);
    for (int i = 0; i < COUNT; i++) {
        call->in[i] = i * (rank + 1);
        call->out[i] = rank ? -1 : (int32_t)mark.serial;
    }
    call->buffers = (operation){.input = call->in,
                                .output = call->out,
                                .reduction = reduction_predefined(COLL_INT32, COLL_SUM)};
    execution_prepare(&call->active, &teams[rank], &call->steps, &call->buffers, mark);
    execution_begin(&call->active);
}

/* Until none of them can go on. */
static void advance(rank_call *calls, int count)
{
    for (int idle_rounds = 0; idle_rounds < 2; idle_rounds++) {
        for (rank_call *call = calls; call < calls + count; call++) {
            if (call->done || call->active.fault.kind)
                continue;
            call->done = execution_advance(&call->active, 0);
            if (call->active.moved)
                idle_rounds = 0;
        }
    }
}

static void end(rank_call *calls, int count)
{
    for (rank_call *call = calls; call < calls + count; call++) {
        if (!call->done)
            execution_abandon(&call->active);
        free(call->steps.plan);
    }
}

static rank_call first[RANKS], second[RANKS];

static void assert_sums(const rank_call *call)
{
    assert_true(call->done);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(call->out[i], i * (1 + 2 + 3 + 4));
}

TEST(a_sum_passes_in_segments_through_slots_and_messages)
{
    for (int rank = 0; rank < RANKS; rank++)
        begin(&first[rank], rank, ALLREDUCE, COUNT, (call_mark){1, 77});
    advance(first, RANKS);
    for (int rank = 0; rank < RANKS; rank++)
        assert_sums(&first[rank]);
    end(first, RANKS);
}

TEST(a_later_call_finishes_while_an_earlier_one_waits_for_a_rank)
{
    for (int rank = 0; rank < RANKS; rank++) {
        begin(&first[rank], rank, ALLREDUCE, COUNT, (call_mark){1, 77});
        begin(&second[rank], rank, BCAST, COUNT, (call_mark){2, 77});
    }
    advance(first, RANKS - 1);
    advance(second, RANKS);
    for (int rank = 0; rank < RANKS; rank++)
        assert_true(!first[rank].done && second[rank].done && second[rank].out[COUNT - 1] == 2);
    advance(first, RANKS);
    for (int rank = 0; rank < RANKS; rank++)
        assert_sums(&first[rank]);
    end(first, RANKS);
    end(second, RANKS);
}

/* A waiting rank serves the host and its other requests only once its call has stopped moving. */
TEST(a_pass_that_has_finished_before_an_earlier_one_does_not_keep_moving)
{
    begin(&first[0], 0, BCAST, COUNT, (call_mark){1, 77});
    advance(first, 1);
    assert_int_equal(waiting_count, 2);
    drop(1); /* the second segment's send ends */
    assert_false(execution_advance(&first[0].active, 0));
    assert_true(first[0].active.moved);
    assert_false(execution_advance(&first[0].active, 0));
    assert_false(first[0].active.moved);
    end(first, 1);
}

TEST(a_signal_or_message_of_another_call_is_not_taken)
{
    for (int rank = 0; rank < RANKS; rank++)
        begin(&first[rank], rank, BCAST, 1, (call_mark){1, rank ? 7800 : 7700});
    advance(first, RANKS);
    assert_true(first[1].active.fault.kind == FAULT_OTHER_CALL && first[1].active.fault.rank == 0);
    assert_true(first[2].active.needs_network && !first[2].done);
    for (int rank = 1; rank < RANKS; rank++)
        assert_int_equal(first[rank].out[0], -1);
    end(first, RANKS);
}

TEST(a_message_of_another_length_is_a_fault_that_names_its_sender)
{
    for (int rank = 0; rank < RANKS; rank++)
        begin(&first[rank], rank, BCAST, rank < 2 ? 1 : 2, (call_mark){1, 77});
    advance(first, RANKS);
    assert_true(first[2].active.fault.kind == FAULT_OTHER_LENGTH &&
                first[2].active.fault.rank == 0);
    assert_true(first[1].done && !first[3].done);
    end(first, RANKS);
}

#define ON_A_FRESH_TEAM(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_FRESH_TEAM(a_sum_passes_in_segments_through_slots_and_messages),
        ON_A_FRESH_TEAM(a_later_call_finishes_while_an_earlier_one_waits_for_a_rank),
        ON_A_FRESH_TEAM(a_pass_that_has_finished_before_an_earlier_one_does_not_keep_moving),
        ON_A_FRESH_TEAM(a_signal_or_message_of_another_call_is_not_taken),
        ON_A_FRESH_TEAM(a_message_of_another_length_is_a_fault_that_names_its_sender)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
