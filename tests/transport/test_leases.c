/* Who gets shared memory when, and how much of it. frames.pml has the protocol's interleavings. */
#include "harness/made_up_node.h"
#include "harness/random.h"

#include <stdlib.h>
#include <string.h>

enum { WRITER, READER };

static made_up_node node;
static const rank_set only_reader = {{1 << READER}};

static unsigned extensions(void)
{
    return pool_front(&node.pools[0], 0)->extensions;
}

static frame frame_of(const node_team *team, uint64_t position)
{
    frame located;
    frame_locate(team, SHORT_RING, position, &located);
    return located;
}

static char mark_of(const node_team *team, uint64_t position)
{
    return (char)(team->identity + position);
}

static opening write_frame(made_up_team team, uint64_t position, size_t bytes)
{
    node_team *writer = team.of_rank[WRITER];
    frame open = frame_of(writer, position);
    opening outcome = frame_open(writer, &open, bytes, &only_reader, position + 1, false, false);
    if (outcome != FRAME_IS_OPEN)
        return outcome;
    open.cell->note[0] = mark_of(writer, position);
    if (bytes)
        memset(open.slot, mark_of(writer, position), bytes);
    frame_signal(writer, &open, 1, 0);
    frame_leave(writer, &open);
    return outcome;
}

static void read_frame(made_up_team team, uint64_t position, size_t bytes)
{
    node_team *reader = team.of_rank[READER];
    frame open = frame_of(reader, position);
    assert_true(pool_catch_up(reader->pool));
    const cell *theirs = frame_cell(reader, &open, WRITER);
    assert_true(theirs && cell_has_reached(theirs, &open, 1) &&
                !cell_has_reached(theirs, &open, 2));
    assert_int_equal(theirs->note[0], mark_of(reader, position));
    for (size_t i = 0; i < bytes; i += 256)
        assert_int_equal(cell_slot(reader, theirs)[i], mark_of(reader, position));
    frame_leave(reader, &open);
}

static uint64_t run_ahead(made_up_team team, uint64_t from, size_t bytes)
{
    uint64_t count = 0;
    while (write_frame(team, from + count, bytes) == FRAME_IS_OPEN)
        count++;
    return count;
}

TEST(a_writer_runs_ahead_by_its_ring_or_its_budget_and_waits_for_its_readers_alone)
{
    const size_t sizes[] = {0, 512, 64 * KIB, MIB}, depths[] = {64, 64, 8, 2};
    made_up_node_open(&node, 3, pool_usual_bytes(1));
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        made_up_team team = made_up_team_create(&node);
        assert_int_equal(run_ahead(team, 0, sizes[i]), depths[i]);
        read_frame(team, 0, sizes[i]);
        assert_int_equal(run_ahead(team, depths[i], sizes[i]), 1);
        made_up_team_close(&node, team);
    }
    assert_int_equal(extensions(), 0);
    made_up_node_close(&node);
}

TEST(a_frame_that_is_left_out_of_turn_frees_nothing_before_it)
{
    made_up_node_open(&node, 2, pool_usual_bytes(1));
    made_up_team team = made_up_team_create(&node);
    assert_int_equal(run_ahead(team, 0, 0), 64);
    read_frame(team, 1, 0);
    assert_int_equal(run_ahead(team, 64, 0), 0);
    read_frame(team, 0, 0);
    assert_int_equal(run_ahead(team, 64, 0), 2);
    made_up_team_close(&node, team);
    made_up_node_close(&node);
}

TEST(eight_thousand_busy_teams_fit_the_usual_pool)
{
    enum { TEAMS = 8000, BURST = 9 };
    static made_up_team teams[TEAMS];
    made_up_node_open(&node, 2, pool_usual_bytes(1));
    for (int i = 0; i < TEAMS; i++)
        teams[i] = made_up_team_create(&node);
    for (uint64_t position = 0; position < 2 * (uint64_t)BURST; position += BURST) {
        for (int i = 0; i < TEAMS; i++) {
            for (uint64_t at = position; at < position + BURST; at++)
                assert_int_equal(write_frame(teams[i], at, 2 * KIB), FRAME_IS_OPEN);
            for (uint64_t at = position; at < position + BURST; at++)
                read_frame(teams[i], at, 2 * KIB);
        }
    }
    assert_int_equal(extensions(), 0);
    for (int i = 0; i < TEAMS; i++)
        made_up_team_close(&node, teams[i]);
    made_up_node_close(&node);
}

TEST(teams_that_come_and_go_leave_nothing_behind)
{
    made_up_node_open(&node, 2, 64 * KIB);
    for (int i = 0; i < 20000; i++) {
        made_up_team team = made_up_team_create(&node);
        assert_int_equal(write_frame(team, 0, KIB), FRAME_IS_OPEN);
        /* The reader still finds its data after the writer has closed the team. */
        node_team_close(team.of_rank[WRITER], false);
        read_frame(team, 0, KIB);
        node_team_close(team.of_rank[READER], false);
    }
    assert_int_equal(extensions(), 0);
    made_up_node_close(&node);
}

/* Both ranks have entered the call. The writer asks a few times, since it first gets its place in
 * line, and does not sit out the pauses of shortage.h. */
static opening insist_on_frame(made_up_team team, uint64_t position, size_t bytes)
{
    memory_manager *own = &node.memory_managers[WRITER];
    for (int rank = WRITER; rank <= READER; rank++)
        team.of_rank[rank]->mine->entered[SHORT_RING] = (uint32_t)position + 1;
    opening outcome = FRAME_MUST_WAIT;
    for (int attempt = 0; outcome == FRAME_MUST_WAIT && attempt < 4; attempt++) {
        own->next_extension = own->next_reclaim = own->place_in_line = (deadline){0};
        outcome = write_frame(team, position, bytes);
    }
    return outcome;
}

/* In a pool that is far too small. A team with nothing unread must always get its frame. */
TEST(random_teams_never_wait_for_each_other_nor_overwrite_unread_data)
{
    enum { TEAMS = 150 };
    static struct {
        made_up_team team;
        uint64_t written, read;
        size_t sizes[SPILL_CELLS];
    } all[TEAMS];
    uint64_t seed = 1;
    made_up_node_open(&node, 2, 64 * KIB);
    for (int i = 0; i < TEAMS; i++)
        all[i].team = made_up_team_create(&node);
    for (int round = 0; round < 100000; round++) {
        __typeof__(&all[0]) one = &all[random_below(&seed, round % 3 ? 4 : TEAMS)];
        size_t bytes = memory_manager_slot_limit(&node.pools[0]) >> random_below(&seed, 18);
        if (one->read < one->written && random_below(&seed, 2)) {
            read_frame(one->team, one->read, one->sizes[one->read % SPILL_CELLS]);
            one->read++;
        } else if (insist_on_frame(one->team, one->written, bytes) == FRAME_IS_OPEN) {
            one->sizes[one->written++ % SPILL_CELLS] = bytes;
        } else {
            assert_true(one->read < one->written);
        }
    }
    assert_in_range(extensions(), 1, TEAMS);
    for (int i = 0; i < TEAMS; i++)
        made_up_team_close(&node, all[i].team);
    made_up_node_close(&node);
}

/* Returns the slot, and whether it was handed off. */
static pool_handle pass_frame(made_up_team team, uint64_t position, int writer,
                              bool *was_handed_off)
{
    node_team *from = team.of_rank[writer], *to = team.of_rank[!writer];
    if (!from || !to)
        abort();
    frame written = frame_of(from, position), read = frame_of(to, position);
    assert_int_equal(frame_open(from, &written, 4 * KIB, &ALL_RANKS, position + 1, true, false),
                     FRAME_IS_OPEN);
    frame_signal(from, &written, 1, UINT32_MAX);
    frame_leave(from, &written);
    const cell *theirs = frame_cell(to, &read, writer);
    assert_true(cell_has_digest(theirs, UINT32_MAX) && !cell_has_digest(theirs, UINT32_MAX / 2));
    if ((*was_handed_off = cell_handoff_bits(theirs)))
        frame_accept_handoff(to, theirs);
    frame_leave(to, &read);
    return written.slot_handle;
}

TEST(a_reader_writes_the_slot_that_it_was_given_and_one_way_traffic_runs_out_of_handoffs)
{
    made_up_node_open(&node, 2, pool_usual_bytes(1));
    made_up_team team = made_up_team_create(&node);
    bool was_handed_off;
    /* By its second page of cells, each rank has put slots of its own into its slot cache. */
    pool_handle first = NO_HANDLE;
    for (uint64_t position = 0; position < 10; position++)
        first = pass_frame(team, position, (int)(position % 2), &was_handed_off);
    for (uint64_t position = 10; position < 100; position++)
        assert_true(pass_frame(team, position, (int)(position % 2), &was_handed_off) == first &&
                    was_handed_off);
    for (uint64_t position = 100; position < 200; position++) {
        pass_frame(team, position, 0, &was_handed_off);
        assert_int_equal(was_handed_off, position < 102);
    }
    made_up_team_close(&node, team);
    made_up_node_close(&node);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_writer_runs_ahead_by_its_ring_or_its_budget_and_waits_for_its_readers_alone),
        cmocka_unit_test(a_frame_that_is_left_out_of_turn_frees_nothing_before_it),
        cmocka_unit_test(
            a_reader_writes_the_slot_that_it_was_given_and_one_way_traffic_runs_out_of_handoffs),
        cmocka_unit_test(eight_thousand_busy_teams_fit_the_usual_pool),
        cmocka_unit_test(teams_that_come_and_go_leave_nothing_behind),
        cmocka_unit_test(random_teams_never_wait_for_each_other_nor_overwrite_unread_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
