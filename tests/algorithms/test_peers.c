/* Trees and folds, apart from any algorithm. */
#include "algorithms/peers.h"
#include "harness/unit.h"

static void check_tree(int size, int root, int radix)
{
    for (int me = 0; me < size; me++) {
        tree mine = tree_of(group_of_team(size, me), root, radix);
        assert_true((mine.parent == NOBODY) == (me == root));
        int covered = 1;
        for (int i = 0; i < mine.children; i++) {
            branch child = tree_child(&mine, i);
            tree theirs = tree_of(group_of_team(size, child.rank), root, radix);
            assert_true(theirs.parent == me && theirs.reach == child.reach &&
                        child.distance == covered);
            covered += child.reach;
        }
        assert_int_equal(covered, me == root ? size : mine.reach);
    }
}

TEST(subtrees_follow_each_other_and_cover_the_group)
{
    for (int size = 1; size <= 70; size++)
        for (int radix = 2; radix <= 9; radix++)
            check_tree(size, size * 2 / 3, radix);
}

TEST(a_fold_has_runs_in_order_and_the_root_in_its_core)
{
    const int heads[] = {0, 0, 0, 4, 4, 4, 6, 6, 6, 9, 9}, core[] = {0, 4, 6, 9};
    for (int me = 0; me < 11; me++) {
        fold folded = fold_of(group_of_team(11, me), 4, 4);
        assert_true(folded.core.size == 4 && folded.head == heads[me] && folded.core.me == me / 3);
        for (int i = 0; i < 4; i++)
            assert_int_equal(member(folded.core, i), core[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subtrees_follow_each_other_and_cover_the_group),
        cmocka_unit_test(a_fold_has_runs_in_order_and_the_root_in_its_core)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
