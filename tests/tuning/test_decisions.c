/* Which setting or rule decides a call. */
#include "algorithms/one_way.h"
#include "algorithms/registry.h"
#include "tables.h"

static policy policy_of(settings given, const char *text, bool has_host)
{
    policy rules;
    assert_int_equal(policy_load(&given, NULL, has_host, &rules), COLL_OK);
    rules.tables[USER_TABLE] = table_of(text);
    return rules;
}

static void expect(const policy *rules, sample_call call, const char *chosen, const char *why)
{
    decision made = decide_sample(rules, call);
    assert_string_equal(choice_text(&made.choice).text, chosen);
    assert_string_equal(decision_why(&made).text, why);
}

TEST(the_first_matching_rule_wins_and_bounds_are_inclusive)
{
    policy rules = policy_of(
        (settings){0},
        RULES("{'min_bytes': 8, 'max_bytes': '1K', 'algorithm': 'ring'},"
              "{'min_nodes': 2, 'max_nodes': 3, 'max_ranks_per_node': 2, 'algorithm': 'binomial'},"
              "{'crowded': true, 'min_ranks': 4, 'algorithm': 'host'},"
              "{'algorithm': 'recursive_doubling'}"),
        true);
    expect(&rules, (sample_call){BCAST, 8, 2, 2}, "ring", "t.json rule 1");
    expect(&rules, (sample_call){BCAST, 1024, 2, 2}, "ring", "t.json rule 1");
    expect(&rules, (sample_call){BCAST, 7, 2, 2}, "binomial", "t.json rule 2");
    expect(&rules, (sample_call){BCAST, 1025, 3, 2}, "binomial", "t.json rule 2");
    expect(&rules, (sample_call){GATHERV, 8, 3, 2}, "binomial", "t.json rule 2");
    expect(&rules, (sample_call){BCAST, 1, 4, 1, .crowded = true}, "host", "t.json rule 3");
    expect(&rules, (sample_call){BCAST, 1, 1, 3, .crowded = true}, "recursive_doubling",
           "t.json rule 4");
    expect(&rules, (sample_call){BCAST, 1, 2, 3}, "recursive_doubling", "t.json rule 4");
    policy_free(&rules);
}

TEST(a_rule_that_cannot_serve_is_passed_over_with_the_reason)
{
    policy rules = policy_of((settings){0},
                             RULES("{'collective': 'bcast', 'algorithm': 'host'}, {'algorithm': "
                                   "'ring'}, {'algorithm': 'binomial'}"),
                             false);
    expect(&rules, (sample_call){BCAST, 8, 2, 2}, "ring",
           "t.json rule 2; t.json rule 1 was passed over: there is no host MPI");
    expect(&rules, (sample_call){ALLREDUCE, 8, 2, 2, .noncommutative = true}, "binomial",
           "t.json rule 3; t.json rule 2 was passed over: it needs a commutative operation");
    policy_free(&rules);
}

TEST(settings_go_before_tables)
{
    settings given = {.algorithm = "bcast:binomial/radix=4, Ring/segment=1k",
                      .disable = "scan",
                      .reproducible = true};
    policy rules = policy_of(given, RULES("{'algorithm': 'recursive_doubling'}"), true);
    expect(&rules, (sample_call){BCAST, 8, 2, 2}, "binomial/radix=4", "COLL_ALGORITHM");
    expect(&rules, (sample_call){GATHER, 8, 2, 2}, "ring/segment=1K", "COLL_ALGORITHM");
    expect(&rules, (sample_call){BARRIER, 0, 2, 2}, "recursive_doubling", "t.json rule 1");
    expect(&rules, (sample_call){SCAN, 8, 2, 2}, "host", "COLL_DISABLE");
    expect(&rules, (sample_call){ALLREDUCE, 8, 2, 2, .order = RANK_ORDER}, "recursive_doubling",
           "t.json rule 1; COLL_ALGORITHM was passed over: COLL_REPRODUCIBLE rules its order of "
           "sums out");
    policy_free(&rules);
}

TEST(a_bad_override_is_explained_by_a_collective_that_has_its_algorithm)
{
    static const char *const cases[][2] = {
        {"rng", "Did you mean \"ring\"?"},
        {"alreduce:ring", "Did you mean \"allreduce\"?"},
        {"two_level/method=relai", "Did you mean \"relay\"?"},
        {"ring/segmnt=4K", "Did you mean \"segment\"?"},
        {"bcast:", "no algorithm \"\" for bcast"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        policy rules;
        assert_int_equal(policy_load(&(settings){.algorithm = cases[i][0]}, NULL, true, &rules),
                         COLL_ERROR_SETTING);
        assert_contains(coll_error_message(), "COLL_ALGORITHM: ");
        assert_contains(coll_error_message(), cases[i][1]);
    }
}

TEST(a_short_bcast_reaches_twelve_nodes_in_one_round_over_rdma_alone)
{
    policy rules = policy_of((settings){0}, RULES(""), false);
    sample_call call = {BCAST, 8, 12, 1};
    policy_adopt_link(&rules, (network_link){LINK_RDMA});
    assert_ptr_equal(decide_sample(&rules, call).choice.configuration.algorithm, &any_linear);
    policy_adopt_link(&rules, (network_link){LINK_TCP});
    configuration over_tcp = decide_sample(&rules, call).choice.configuration;
    assert_true(over_tcp.algorithm == &bcast_binomial && over_tcp.radix <= 2);
    policy_free(&rules);
}

/* Over TCP a send keeps its core for most of a message's latency. On 16 cores as 4 nodes of 4,
 * ports were fastest for these five up to 3.4 KB, and a leader did better with a radix of 2 than
 * of 4. */
TEST(over_tcp_the_first_choices_are_those_that_were_measured_as_fastest)
{
    const collective kinds[] = {BCAST, REDUCE, ALLREDUCE, ALLGATHER, ALLTOALL};
    const size_t sizes[] = {8, 208, 3400};
    policy rules = policy_of((settings){0}, RULES(""), false);
    policy_adopt_link(&rules, (network_link){LINK_TCP, .bandwidth = 3e9});
    for (size_t i = 0; i < LENGTH(kinds) * LENGTH(sizes); i++) {
        sample_call call = {kinds[i / LENGTH(sizes)], sizes[i % LENGTH(sizes)], 4, 4};
        assert_int_equal(decide_sample(&rules, call).choice.configuration.method, METHOD_PORTS);
    }
    policy_free(&rules);

    rules = policy_of((settings){.algorithm = "two_level/method=leader"}, RULES(""), false);
    policy_adopt_link(&rules, (network_link){LINK_TCP, .bandwidth = 3e9});
    const sample_call calls[] = {{BARRIER, 0, 8, 2}, {BCAST, 8, 8, 2}, {ALLREDUCE, 8, 4, 4}};
    for (size_t i = 0; i < LENGTH(calls); i++) {
        configuration made = decide_sample(&rules, calls[i]).choice.configuration;
        assert_true(made.radix <= 2 && made.network != &any_linear);
    }
    policy_free(&rules);
}

TEST(the_first_choice_lets_the_senders_of_a_short_rooted_call_leave)
{
    const collective kinds[] = {BCAST, SCATTER, GATHER, REDUCE};
    const int layouts[][2] = {{1, 2},  {1, 5}, {1, 16}, {1, 64}, {2, 1},
                              {2, 32}, {4, 4}, {7, 9},  {16, 4}, {64, 1}};
    const size_t sizes[] = {8, 200, KIB, 2 * KIB, LONGEST_ONE_WAY_CALL};
    for (int variant = 0; variant < 8; variant++) {
        policy rules = policy_of((settings){0}, RULES(""), false);
        policy_adopt_link(&rules, (network_link){variant & 1 ? LINK_RDMA : LINK_TCP});
        for (size_t i = 0; i < LENGTH(kinds) * LENGTH(layouts) * LENGTH(sizes); i++) {
            const int *ranks = layouts[i / LENGTH(kinds) % LENGTH(layouts)];
            sample_call call = {kinds[i % LENGTH(kinds)],
                                sizes[i / LENGTH(kinds) / LENGTH(layouts)],
                                ranks[0],
                                ranks[1],
                                .crowded = variant & 2,
                                .order = variant & 4 ? PLACEMENT_ORDER : ANY_ORDER};
            workload work = sample_workload(call);
            choice made = decide(&rules, &work, (steering){0}).choice;
            if (configuration_flow(&made.configuration, &work) >= FLOWS_BACK)
                fail_msg("%s of %zu bytes on %d x %d: %s", collective_names[call.kind], call.bytes,
                         ranks[0], ranks[1], choice_text(&made).text);
            layout_release((layout *)work.resources.layout);
        }
        policy_free(&rules);
    }
}

TEST(a_tables_costs_of_a_message_steer_the_choice)
{
    const char *const tables[] = {"{'format': 1, 'send_us': 100, 'rules': []}",
                                  "{'format': 1, 'messages_per_us': 0.01, 'rules': []}"};
    for (size_t i = 0; i < LENGTH(tables); i++) {
        policy rules = policy_of((settings){0}, tables[i], false);
        policy_adopt_link(&rules, (network_link){LINK_RDMA});
        assert_ptr_equal(
            decide_sample(&rules, (sample_call){BCAST, 8, 12, 1}).choice.configuration.algorithm,
            &bcast_binomial);
        policy_free(&rules);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_matching_rule_wins_and_bounds_are_inclusive),
        cmocka_unit_test(a_rule_that_cannot_serve_is_passed_over_with_the_reason),
        cmocka_unit_test(settings_go_before_tables),
        cmocka_unit_test(a_bad_override_is_explained_by_a_collective_that_has_its_algorithm),
        cmocka_unit_test(a_short_bcast_reaches_twelve_nodes_in_one_round_over_rdma_alone),
        cmocka_unit_test(over_tcp_the_first_choices_are_those_that_were_measured_as_fastest),
        cmocka_unit_test(the_first_choice_lets_the_senders_of_a_short_rooted_call_leave),
        cmocka_unit_test(a_tables_costs_of_a_message_steer_the_choice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
