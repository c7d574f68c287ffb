/* Where frames lie. frames.pml has who may use them when. */
#include "harness/random.h"
#include "harness/unit.h"
#include "transport/shared_memory/frames.h"

#include <string.h>

static area *no_memory[1];

TEST(frames_stay_in_their_area_and_never_wait_for_themselves)
{
    uint64_t seed = 1;
    for (area_size size = 0; size < AREA_SIZES; size++) {
        frames ring = {.areas = no_memory, .count = 2, .size = size};
        for (int i = 0; i < 100000; i++) {
            size_t bytes = frames_slot_limit(&ring) >> random_below(&seed, 12);
            bytes -= i % 2 ? (size_t)random_below(&seed, bytes) : 0;
            ring.all_left = ring.next;
            frame open = frame_next(&ring, bytes);
            assert_true(frame_is_free(&ring, open));
            assert_in_range(open.slot_offset, sizeof(area), area_bytes(size) - bytes);
        }
    }
}

TEST(a_pair_that_takes_turns_writes_what_it_read_a_lap_before)
{
    for (size_t bytes = 4 * KIB; bytes <= 128 * KIB; bytes *= 2) {
        frames ring = {.areas = no_memory, .count = 2, .size = HUGE_AREA};
        int last_reader[RING_UNITS][2];
        memset(last_reader, -1, sizeof last_reader);
        for (int call = 0; call < 500; call++) {
            frame open = frame_next(&ring, bytes);
            int writer = call % 2,
                *reader = &last_reader[open.start % RING_UNITS][writer ^ frame_trade(&ring, open)];
            if (open.start >= RING_UNITS)
                assert_int_equal(*reader, writer);
            *reader = 1 - writer;
        }
    }
}

TEST(three_ranks_keep_their_slots)
{
    frames ring = {.areas = no_memory, .count = 3, .size = HUGE_AREA};
    for (int call = 0; call < 500; call++)
        assert_int_equal(frame_trade(&ring, frame_next(&ring, 64 * KIB)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_stay_in_their_area_and_never_wait_for_themselves),
        cmocka_unit_test(a_pair_that_takes_turns_writes_what_it_read_a_lap_before),
        cmocka_unit_test(three_ranks_keep_their_slots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
