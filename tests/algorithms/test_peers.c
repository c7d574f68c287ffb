/* Trees and folds, apart from any algorithm. */
#include "algorithms/call/peers.h"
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

TEST(children_by_size_come_once_each_and_never_grow)
{
    enum { MOST = 70 };
    for (int size = 2; size <= MOST; size++)
        for (int radix = 2; radix <= 9; radix++) {
            tree root = tree_of(group_of_team(size, 0), 0, radix);
            bool seen[MOST] = {0};
            int covered = 1, before = size;
            for (int i = 0; i < root.children; i++) {
                branch child = tree_child_by_size(&root, i);
                assert_true(!seen[child.rank] && child.reach <= before);
                seen[child.rank] = true;
                covered += before = child.reach;
            }
            assert_int_equal(covered, size);
        }
}

TEST(a_fold_has_runs_in_order_and_the_root_in_its_core)
{
    const int heads[] = {0, 0, 3, 3, 4, 4, 6, 7, 8, 9, 10},
              runs[] = {0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7}, core[] = {0, 3, 4, 6, 7, 8, 9, 10};
    for (int me = 0; me < 11; me++) {
        fold folded = fold_of(group_of_team(11, me), 4, 3);
        assert_true(folded.core.size == 8 && folded.head == heads[me] &&
                    folded.core.me == runs[me]);
        for (int i = 0; i < 8; i++)
            assert_int_equal(member(folded.core, i), core[i]);
    }
}

TEST(a_mirrored_group_has_neighbours_half_of_it_apart)
{
    const int ranks[] = {0, 4, 2, 6, 1, 5, 3, 7};
    for (int i = 0; i < 8; i++) {
        group mirrored = group_mirrored(group_of_team(8, ranks[i]));
        assert_true(mirrored.me == i && member(mirrored, i) == ranks[i]);
        assert_int_equal(member(mirrored, i ^ 4), ranks[i] ^ 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(subtrees_follow_each_other_and_cover_the_group),
        cmocka_unit_test(children_by_size_come_once_each_and_never_grow),
        cmocka_unit_test(a_fold_has_runs_in_order_and_the_root_in_its_core),
        cmocka_unit_test(a_mirrored_group_has_neighbours_half_of_it_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
