/* The verifier must find fault with plans that have been spoilt. */
#include "algorithms/registry.h"
#include "algorithms/verifier/trial.h"
#include "harness/unit.h"

#include <string.h>

static trial_plans allreduce_of(const algorithm *tried, placement placed, method way,
                                size_t segment)
{
    trial wanted = {.collective = ALLREDUCE,
                    .configuration = {tried, &allreduce_recursive_doubling, way, 0, segment},
                    .ranks = 6,
                    .placement = placed,
                    .ranks_per_node = 3,
                    .commutative = tried->needs_commutative,
                    .element = 8,
                    .count = 60,
                    .slot_limit = 16 * KIB};
    return trial_plans_of(&wanted);
}

static proof_result result_of(const trial_plans *ready)
{
    return (ready->is_numbered ? verify_numbered_plans : verify_plans)(ready->shapes, ready->plans,
                                                                       ready->resources);
}

static void assert_fault(trial_plans *ready, const char *words)
{
    proof_result found = result_of(ready);
    assert_false(found.right);
    if (!strstr(found.fault, words))
        fail_msg("\"%s\" lacks \"%s\"", found.fault, words);
    trial_plans_free(ready);
}

static step *first_of_kind(const plan *steps, step_kind kind)
{
    size_t i = 0;
    while (i + 1 < steps->step_count && steps->steps[i].kind != kind)
        i++;
    assert_int_equal(steps->steps[i].kind, kind);
    return &steps->steps[i];
}

static void drop(plan *steps, const step *dropped)
{
    size_t index = (size_t)(dropped - steps->steps);
    memmove(&steps->steps[index], dropped + 1, (--steps->step_count - index) * sizeof(step));
    for (section *part = steps->sections; part < steps->sections + steps->section_count; part++) {
        part->first -= part->first > index;
        part->end -= part->end > index;
    }
}

static void drop_each_step(const algorithm *tried, placement placed, method way)
{
    trial_plans whole = allreduce_of(tried, placed, way, 0);
    assert_true(result_of(&whole).right);
    for (int rank = 0; rank < 6; rank++) {
        for (size_t i = 0; i < whole.plans[rank]->step_count; i++) {
            /* One wait or await may stand in for another. */
            step_kind kind = whole.plans[rank]->steps[i].kind;
            if (kind == STEP_WAIT || kind == STEP_AWAIT || kind == STEP_SIGNAL)
                continue;
            trial_plans spoilt = allreduce_of(tried, placed, way, 0);
            drop(spoilt.plans[rank], &spoilt.plans[rank]->steps[i]);
            assert_fault(&spoilt, "rank ");
        }
    }
    trial_plans_free(&whole);
}

TEST(any_dropped_step_is_caught)
{
    for (const registration *entry = NULL; (entry = registry_next(ALLREDUCE, entry));)
        drop_each_step(entry->algorithm, PLACED_IN_BLOCKS, METHOD_AUTOMATIC);
    drop_each_step(&allreduce_two_level, PLACED_IN_BLOCKS, METHOD_SLICES);
}

TEST(a_stamp_of_another_length_is_caught)
{
    trial wanted = {.collective = ALLTOALLV,
                    .configuration = {&hidden_sizes_two_level, &alltoall_ring, METHOD_DIRECT},
                    .ranks = 6,
                    .placement = PLACED_IN_BLOCKS,
                    .ranks_per_node = 6,
                    .element = 1,
                    .count = 60,
                    .slot_limit = 16 * KIB};
    trial_plans ready = trial_plans_of(&wanted);
    first_of_kind(ready.plans[4], STEP_STAMP)->bytes++;
    assert_fault(&ready, "no stamp of these lengths");
}

static void swap_operands(trial_plans *ready)
{
    step *sum = first_of_kind(ready->plans[4], STEP_REDUCE);
    place left = sum->from;
    sum->from = sum->with;
    sum->with = left;
}

TEST(swapped_operands_break_rank_order)
{
    trial_plans ready = allreduce_of(&allreduce_binomial, PLACED_APART, 0, 0);
    swap_operands(&ready);
    assert_fault(&ready, "not in rank order");
}

TEST(swapped_operands_of_a_commutative_operation_break_equal_bits)
{
    trial_plans ready = allreduce_of(&allreduce_recursive_doubling, PLACED_APART, 0, 0);
    for (int rank = 0; rank < 6; rank++)
        ready.shapes[rank].commutative = true;
    swap_operands(&ready);
    assert_fault(&ready, "another association");
}

TEST(sums_along_another_tree_are_caught)
{
    /* These plans add each node's three ranks first. */
    trial_plans ready = allreduce_of(&allreduce_two_level, PLACED_IN_BLOCKS, METHOD_SLICES, 0);
    assert_true(result_of(&ready).right);
    for (int rank = 0; rank < 6; rank++)
        ready.shapes[rank].order = RANK_ORDER;
    assert_fault(&ready, "another order than the promised one");
}

TEST(returning_while_a_peer_reads_an_offered_buffer_is_caught)
{
    trial wanted = {REDUCE_SCATTER_BLOCK,
                    {&reduce_scatter_two_level, .method = METHOD_SLICES},
                    3,
                    .commutative = true,
                    .sharing = MOST_BUFFERS_SHARED,
                    .element = 8,
                    .count = 1000,
                    .slot_limit = USUAL_SLOT_LIMIT};
    trial_plans ready = trial_plans_of(&wanted);
    assert_true(result_of(&ready).right);
    step *last = &ready.plans[1]->steps[ready.plans[1]->step_count - 1];
    assert_int_equal(last->condition, IF_OFFERED);
    drop(ready.plans[1], last);
    assert_fault(&ready, "rank 1");
}

static void send_then_receive(builder *plan, const call *call)
{
    group all = call->group;
    plan_copy(plan, block(&call->output_blocks, all.me), call->input);
    plan_send(plan, call->input, 1 - all.me);
    plan_wait(plan);
    plan_receive(plan, block(&call->output_blocks, 1 - all.me), 1 - all.me);
}

static trial_plans pair_running(collective kind, void (*build)(builder *, const call *))
{
    algorithm faulty = {.name = "faulty", .build = build};
    return trial_plans_of(&(trial){.collective = kind,
                                   .configuration.algorithm = &faulty,
                                   .ranks = 2,
                                   .commutative = true,
                                   .element = 1,
                                   .count = 4,
                                   .slot_limit = 16 * KIB});
}

TEST(a_send_that_relies_on_buffering_is_caught)
{
    trial_plans ready = pair_running(ALLGATHER, send_then_receive);
    /* The builder has moved the receive in front of the wait, which mends the fault. */
    for (int rank = 0; rank < 2; rank++) {
        step *hoisted = first_of_kind(ready.plans[rank], STEP_RECEIVE), receive = *hoisted;
        assert_int_equal(hoisted[1].kind, STEP_WAIT);
        hoisted[0] = (step){.kind = STEP_WAIT};
        hoisted[1] = receive;
    }
    assert_fault(&ready, "waits for ever");
}

static void overwrite_what_is_being_sent(builder *plan, const call *call)
{
    span theirs = plan_scratch(plan, call->input.bytes);
    plan_copy(plan, call->output, call->input);
    plan_receive(plan, theirs, 1 - call->group.me);
    plan_send(plan, call->output, 1 - call->group.me);
    plan_zero(plan, call->output);
}

TEST(writing_to_a_message_in_flight_is_caught)
{
    trial_plans ready = pair_running(ALLREDUCE, overwrite_what_is_being_sent);
    assert_fault(&ready, "may still be reading");
}

static void release_early(builder *plan, const call *call)
{
    (call->group.me ? plan_send_token : plan_receive_token)(plan, 1 - call->group.me);
}

TEST(a_barrier_that_lets_a_rank_go_early_is_caught)
{
    trial_plans ready = pair_running(BARRIER, release_early);
    assert_fault(&ready, "before all have entered");
}

/* The verifier runs the ranks from the last down, so some of these find the data there by luck. */
TEST(a_missing_await_is_caught_whichever_rank_runs_first)
{
    for (int rank = 0; rank < 6; rank++) {
        trial_plans ready = allreduce_of(&allreduce_two_level, PLACED_ON_ONE_NODE, METHOD_FLAT, 0);
        drop(ready.plans[rank], first_of_kind(ready.plans[rank], STEP_AWAIT));
        assert_fault(&ready, "before that rank has signalled");
    }
}

TEST(a_missing_wait_is_caught)
{
    trial_plans ready = allreduce_of(&allreduce_ring, PLACED_APART, 0, 0);
    drop(ready.plans[2], first_of_kind(ready.plans[2], STEP_WAIT));
    assert_fault(&ready, "may not be written yet");
}

static trial_plans scatter_by_single_copies(void)
{
    return trial_plans_of(
        &(trial){.collective = SCATTER,
                 .configuration = {&scatter_two_level, NULL, METHOD_DIRECT, 0, 64},
                 .ranks = 2,
                 .commutative = true,
                 .single_copy = true,
                 .element = 1,
                 .count = 1000,
                 .slot_limit = 16 * KIB});
}

TEST(returning_before_a_peer_has_copied_is_caught)
{
    trial_plans ready = scatter_by_single_copies();
    assert_true(result_of(&ready).right);
    const step *last_await = first_of_kind(ready.plans[0], STEP_REVOKE) - 1;
    assert_int_equal(last_await->kind, STEP_AWAIT);
    drop(ready.plans[0], last_await);
    assert_fault(&ready, "return");
}

TEST(a_buffer_that_is_not_granted_or_not_revoked_is_caught)
{
    const step_kind kinds[] = {STEP_GRANT, STEP_REVOKE};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        trial_plans ready = scatter_by_single_copies();
        drop(ready.plans[0], first_of_kind(ready.plans[0], kinds[i]));
        assert_fault(&ready, "rank ");
    }
}

TEST(a_reader_that_its_writer_does_not_name_is_caught)
{
    trial_plans ready = allreduce_of(&allreduce_two_level, PLACED_ON_ONE_NODE, METHOD_FLAT, 0);
    ready.plans[1]->sections->readers.words[0] &= ~(UINT64_C(1) << 4);
    assert_fault(&ready, "does not expect it");
}

/* A slot is leased only when its owner opens the frame, so before its signal there may be none. */
static void write_before_the_owners_signal(builder *plan, const call *call)
{
    int me = call->group.me;
    span theirs = {{SPACE_SLOT, 1 - me, 0}, call->input.bytes},
         own = {{SPACE_SLOT, me, 0}, call->input.bytes};
    plan_frame(plan, me);
    plan_add_all_readers(plan);
    plan_copy(plan, theirs, call->input);
    plan_signal(plan, 1);
    plan_await(plan, 1 - me, 1);
    plan_copy(plan, block(&call->output_blocks, me), call->input);
    plan_copy(plan, block(&call->output_blocks, 1 - me), own);
}

TEST(using_a_slot_before_its_owners_signal_is_caught)
{
    trial_plans ready = pair_running(ALLGATHER, write_before_the_owners_signal);
    assert_fault(&ready, "before that rank has signalled");
}

TEST(segments_that_overlap_are_caught)
{
    trial_plans ready = allreduce_of(&allreduce_binomial, PLACED_APART, 0, 80);
    for (int rank = 0; rank < 6; rank++)
        ready.plans[rank]->sections->stride -= 8;
    assert_fault(&ready, "another step");
}

TEST(a_step_outside_its_slot_is_caught)
{
    trial_plans ready = allreduce_of(&allreduce_two_level, PLACED_ON_ONE_NODE, METHOD_FLAT, 0);
    first_of_kind(ready.plans[0], STEP_COPY)->to.offset++;
    assert_fault(&ready, "outside its buffer");
}

/* It sends from scratch too, where a message is not cut to its real length. */
TEST(an_algorithm_that_wrongly_takes_bounds_is_caught)
{
    algorithm boastful = allgather_binomial;
    boastful.takes_bounds = true;
    trial wanted = {.collective = ALLGATHERV,
                    .configuration = {&boastful},
                    .ranks = 6,
                    .placement = PLACED_APART,
                    .bounded = true,
                    .element = 1,
                    .count = 60};
    trial_plans ready = trial_plans_of(&wanted);
    assert_fault(&ready, "differ in length");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_dropped_step_is_caught),
        cmocka_unit_test(a_stamp_of_another_length_is_caught),
        cmocka_unit_test(swapped_operands_break_rank_order),
        cmocka_unit_test(sums_along_another_tree_are_caught),
        cmocka_unit_test(returning_while_a_peer_reads_an_offered_buffer_is_caught),
        cmocka_unit_test(swapped_operands_of_a_commutative_operation_break_equal_bits),
        cmocka_unit_test(a_send_that_relies_on_buffering_is_caught),
        cmocka_unit_test(writing_to_a_message_in_flight_is_caught),
        cmocka_unit_test(a_barrier_that_lets_a_rank_go_early_is_caught),
        cmocka_unit_test(a_missing_await_is_caught_whichever_rank_runs_first),
        cmocka_unit_test(a_missing_wait_is_caught),
        cmocka_unit_test(returning_before_a_peer_has_copied_is_caught),
        cmocka_unit_test(a_buffer_that_is_not_granted_or_not_revoked_is_caught),
        cmocka_unit_test(a_reader_that_its_writer_does_not_name_is_caught),
        cmocka_unit_test(using_a_slot_before_its_owners_signal_is_caught),
        cmocka_unit_test(an_algorithm_that_wrongly_takes_bounds_is_caught),
        cmocka_unit_test(segments_that_overlap_are_caught),
        cmocka_unit_test(a_step_outside_its_slot_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
