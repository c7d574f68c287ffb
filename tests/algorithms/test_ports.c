/* What the ports method promises of its messages. The proofs show that it is right. */
#include "algorithms/registry.h"
#include "algorithms/verifier/trial.h"
#include "harness/unit.h"

#include <stdlib.h>

static layout *blocks_of_ranks(locality **places, int nodes, int ranks_per_node)
{
    *places = calloc((size_t)nodes * (size_t)ranks_per_node, sizeof **places);
    for (int rank = 0; *places && rank < nodes * ranks_per_node; rank++)
        (*places)[rank].node = (uint64_t)(rank / ranks_per_node);
    return layout_create(*places, NULL, nodes * ranks_per_node);
}

/* Marks the rank's peers, and returns how many messages it sends. */
static int sends_of(const layout *team, collective kind, int root, int rank, bool *is_peer)
{
    shape call = {kind,
                  root,
                  .commutative = true,
                  .bytes = kind == BARRIER ? 0 : 8,
                  .element = 8,
                  .order = collective_reduces(kind) ? RANK_ORDER : ANY_ORDER};
    configuration how = {registry_find(kind, "two_level"), .method = METHOD_PORTS};
    plan *steps = plan_build(&call, (resources){team, USUAL_SLOT_LIMIT}, &how, rank);
    int sends = 0;
    for (const step *now = steps->steps; now < steps->steps + steps->step_count; now++) {
        sends += now->kind == STEP_SEND;
        if (now->kind == STEP_SEND || now->kind == STEP_RECEIVE)
            is_peer[now->peer] = true;
    }
    free(steps);
    return sends;
}

/* Over all collectives that fan in or out, and over a root on every node. */
static void expect_bounds(int nodes, int ranks_per_node, int most_sends, int most_peers)
{
    const collective kinds[] = {BARRIER, ALLREDUCE, SCAN,   ALLGATHER,
                                BCAST,   REDUCE,    GATHER, SCATTER};
    locality *places;
    layout *team = blocks_of_ranks(&places, nodes, ranks_per_node);
    for (int rank = 0; rank < team->size; rank += 1 + team->size / 11) {
        bool *is_peer = calloc((size_t)team->size, sizeof *is_peer);
        for (size_t i = 0; i < LENGTH(kinds); i++)
            for (int root = 0; root < (collective_has_root(kinds[i]) ? team->size : 1);
                 root += ranks_per_node + 1)
                assert_in_range(sends_of(team, kinds[i], root, rank, is_peer), 0, most_sends);
        int peers = 0;
        for (int other = 0; other < team->size; other++)
            peers += is_peer[other];
        assert_in_range(peers, 0, most_peers);
        free(is_peer);
    }
    layout_release(team);
    free(places);
}

TEST(a_rank_has_one_message_and_one_peer_a_round)
{
    expect_bounds(64, 64, 1, 1);
    expect_bounds(5, 4, 1, 1);
    expect_bounds(64, 8, 2, 2);
    expect_bounds(81, 2, 4, 4);
}

/* Groups of unequal size give a few ranks a second peer in a round. */
TEST(other_numbers_of_nodes_at_most_double_that)
{
    expect_bounds(50, 7, 4, 4);
    expect_bounds(23, 4, 4, 4);
}

TEST(the_longest_chain_of_messages_has_one_a_round)
{
    const int layouts[][3] = {{9, 8, 1}, {16, 3, 2}, {27, 2, 3}};
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        trial wanted = {ALLREDUCE,
                        {&allreduce_two_level, .method = METHOD_PORTS},
                        layouts[i][0] * layouts[i][1],
                        .placement = PLACED_IN_BLOCKS,
                        .ranks_per_node = layouts[i][1],
                        .commutative = true,
                        .order = RANK_ORDER,
                        .element = 8,
                        .count = 1,
                        .slot_limit = USUAL_SLOT_LIMIT};
        trial_plans ready = trial_plans_of(&wanted);
        proof_result found = verify_plans(ready.shapes, ready.plans, ready.resources);
        assert_true(found.right && found.measured.rounds == layouts[i][2]);
        trial_plans_free(&ready);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rank_has_one_message_and_one_peer_a_round),
        cmocka_unit_test(other_numbers_of_nodes_at_most_double_that),
        cmocka_unit_test(the_longest_chain_of_messages_has_one_a_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
