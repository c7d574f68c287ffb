/* What libcoll's own choices ask of one rank on nodes of 128 and 256 cores. */
#include "algorithms/build.h"
#include "harness/unit.h"
#include "topology/described.h"
#include "tuning/decision.h"

#include <stdlib.h>

enum { A_FEW_DOZEN = 48 };

static const char *const machines[] = {
    "pack:2 numa:4 l3:2 core:8 pu:1", "pack:2 numa:4 l3:4 core:8 pu:1",
    "pack:2 l3:1 numa:4 core:16 pu:1", "pack:2 l3:1 numa:4 core:32 pu:1"};

typedef void plan_check_of(const plan *steps, int ranks, collective kind);

static void check_all_plans(collective kind, size_t bytes, const char *forced, plan_check_of *check)
{
    policy rules;
    assert_int_equal(policy_load(&(settings){.algorithm = forced}, NULL, false, &rules), COLL_OK);
    for (size_t i = 0; i < LENGTH(machines); i++) {
        locality *cores;
        int count;
        assert_int_equal(described_cores(machines[i], &cores, &count), COLL_OK);
        layout *team = layout_create(cores, NULL, count);
        resources where = {team, USUAL_SLOT_LIMIT, true};
        shape call = {kind, collective_has_root(kind) ? 77 : 0, .commutative = true, .bytes = bytes,
                      .element = collective_reduces(kind) ? 8 : 1};
        workload work = workload_of(&call, where);
        decision made = decide(&rules, &work, (steering){0});
        for (int rank = 0; rank < count; rank++) {
            plan *steps = plan_build(&call, where, &made.choice.configuration, rank);
            check(steps, count, kind);
            free(steps);
        }
        layout_release(team);
        free(cores);
    }
    policy_free(&rules);
}

static int count_of(const rank_set *set, int ranks)
{
    int count = 0;
    for (int rank = 0; rank < ranks; rank++)
        count += rank_set_has(set, rank);
    return count;
}

static void check_peers(const plan *steps, int ranks, collective kind)
{
    rank_set awaited = {0}, readers = {0};
    for (const step *each = steps->steps; each < steps->steps + steps->step_count; each++)
        if (each->kind == STEP_AWAIT || each->kind == STEP_RECEIVE)
            rank_set_add(&awaited, each->peer);
    for (size_t i = 0; i < steps->section_count; i++)
        rank_set_add_all(&readers, &steps->sections[i].readers);
    if (count_of(&awaited, ranks) > A_FEW_DOZEN || count_of(&readers, ranks) > A_FEW_DOZEN)
        fail_msg("in a %s on %d ranks, one awaits %d and is read by %d", collective_names[kind],
                 ranks, count_of(&awaited, ranks), count_of(&readers, ranks));
}

TEST(no_rank_of_a_short_call_awaits_or_is_read_by_more_than_a_few_dozen)
{
    const collective kinds[] = {BCAST, REDUCE, ALLREDUCE, GATHER, SCAN, EXSCAN};
    check_all_plans(BARRIER, 0, NULL, check_peers);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        for (size_t bytes = 8; bytes <= 64; bytes *= 8)
            check_all_plans(kinds[i], bytes, NULL, check_peers);
}

static void check_pieces(const plan *steps, int ranks, collective kind)
{
    (void)ranks, (void)kind;
    for (const step *each = steps->steps; each < steps->steps + steps->step_count; each++)
        if (each->kind == STEP_COPY || each->kind == STEP_SEND || each->kind == STEP_PULL)
            assert_true(each->bytes >= 32 * KIB);
}

TEST(a_long_alltoall_moves_pieces_of_32_kib_at_least)
{
    check_all_plans(ALLTOALL, 256 * KIB, NULL, check_pieces);
    check_all_plans(ALLTOALL, 256 * KIB, "two_level/method=slices", check_pieces);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_rank_of_a_short_call_awaits_or_is_read_by_more_than_a_few_dozen),
        cmocka_unit_test(a_long_alltoall_moves_pieces_of_32_kib_at_least),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
