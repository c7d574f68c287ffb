/* Short messages share packets, and behave as if they did not. */
#include "harness/unit.h"
#include "transport/network/ucx_shim.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT = 8, LONG = 5000, UNTOUCHED = 0xff };

static shim *ends[2];

static int open_ends(void **unused)
{
    (void)unused;
    size_t length;
    for (int i = 0; i < 2; i++)
        if (ucx_shim_open((ucx_options){.peers = 2, .one_node = true}, &ends[i]) != COLL_OK)
            return -1;
    for (int i = 0; i < 2; i++)
        ucx_shim_set_peer(ends[i], 1 - i, ucx_shim_address(ends[1 - i], &length));
    return 0;
}

static int close_ends(void **unused)
{
    (void)unused;
    for (int i = 0; i < 2; i++)
        ends[i]->close(ends[i]);
    return 0;
}

static void poll_both(int rounds)
{
    for (int i = 0; i < 2 * rounds; i++)
        ends[i % 2]->progress(ends[i % 2], NULL);
}

static coll_status finish(shim_batch *batch)
{
    while (!shim_batch_done(batch))
        poll_both(1);
    return batch->failure;
}

static void post_send(shim_batch *batch, uint64_t digest, const void *data, size_t bytes)
{
    ends[0]->send(ends[0], batch, 1, (shim_tag){.digest = digest}, data, bytes, false);
}

static void post_receive(shim_batch *batch, uint64_t digest, void *data, size_t bytes)
{
    ends[1]->receive(ends[1], batch, (shim_tag){.digest = digest}, data, bytes, NULL);
}

/* All that was sent before has come when this returns. */
static void drain(void)
{
    shim_batch both = {0};
    post_send(&both, 999, NULL, 0);
    assert_int_equal(finish(&both), COLL_OK);
    post_receive(&both, 999, NULL, 0);
    assert_int_equal(finish(&both), COLL_OK);
}

TEST(a_lone_message_leaves_at_once_and_held_ones_in_one_packet)
{
    uint64_t sent[17], received[17];
    shim_batch sends = {0}, receives = {0};
    for (uint64_t i = 0; i < 17; i++) {
        sent[i] = 100 + i;
        shim_allow_holding(ends[0], i > 0);
        post_send(&sends, i, &sent[i], SHORT);
        assert_int_equal(ends[0]->packets_sent, 1);
    }
    assert_false(shim_batch_done(&sends));
    for (uint64_t i = 17; i-- > 0;)
        post_receive(&receives, i, &received[i], SHORT);
    assert_int_equal(finish(&receives) | finish(&sends), COLL_OK);
    assert_memory_equal(received, sent, sizeof sent);
    assert_int_equal(ends[0]->packets_sent, 2);
}

TEST(a_full_packet_leaves_by_itself)
{
    static char data[20][1000];
    shim_batch sends = {0}, receives = {0};
    shim_allow_holding(ends[0], true);
    for (size_t i = 0; i < LENGTH(data); i++)
        post_send(&sends, 0, data[i], sizeof data[i]);
    assert_in_range(ends[0]->packets_sent, 2, 6);
    for (size_t i = 0; i < LENGTH(data); i++)
        post_receive(&receives, 0, data[i], sizeof data[i]);
    assert_int_equal(finish(&receives) | finish(&sends), COLL_OK);
}

/* So many that the packets run out. Half of them come before their receives. */
TEST(messages_of_one_tag_keep_their_order)
{
    enum { COUNT = 3000 };
    static const size_t lengths[] = {SHORT, 2048, 0, 2049, 33, LONG, 2000};
    unsigned char(*sent)[LONG] = calloc(COUNT, LONG), (*received)[LONG] = calloc(COUNT, LONG);
    shim_batch sends = {0}, receives = {0};
    for (size_t i = 0; i < COUNT; i++) {
        size_t bytes = lengths[i % LENGTH(lengths)];
        memset(sent[i], (int)(i % 251 + 1), bytes);
        shim_allow_holding(ends[0], i % 5);
        post_send(&sends, 7, sent[i], bytes);
    }
    for (size_t i = 0; i < COUNT; i++) {
        if (i == COUNT / 2)
            poll_both(10000);
        post_receive(&receives, 7, received[i], lengths[i % LENGTH(lengths)]);
    }
    assert_int_equal(finish(&receives) | finish(&sends), COLL_OK);
    assert_memory_equal(received, sent, (size_t)COUNT * LONG);
    free(sent);
    free(received);
}

TEST(a_message_of_another_length_fails_its_receive)
{
    static const size_t pairs[][2] = {
        {SHORT, 4}, {4, SHORT}, {0, SHORT}, {SHORT, LONG}, {LONG, SHORT}};
    static unsigned char sent[LONG], received[LONG];
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        shim_batch sends = {0}, receives = {0};
        memset(received, UNTOUCHED, LONG);
        post_receive(&receives, i, received, pairs[i][1]);
        post_send(&sends, i, sent, pairs[i][0]);
        for (int peer; !shim_batch_done(&receives); poll_both(100))
            ends[1]->awaited_peers(ends[1], &receives, &peer, 1);
        assert_int_equal(receives.failure, COLL_ERROR_MISMATCH);
        assert_null(memchr(received, 0, LONG));
        ends[0]->abandon(ends[0], &sends);
    }
}

TEST(a_confirmed_send_waits_only_if_the_one_before_has_not_been_received)
{
    static char sent[LONG], received[LONG];
    for (int variant = 0; variant < 4; variant++) {
        size_t bytes = variant & 2 ? LONG : SHORT;
        shim_batch sends[2] = {0}, receives = {0};
        shim_allow_holding(ends[0], variant & 1);
        for (int i = 0; i < 2; i++) {
            sent[bytes - 1] = (char)(5 + i);
            ends[0]->send(ends[0], &sends[i], 1, (shim_tag){0}, sent, bytes, true);
            drain();
            poll_both(1000);
            assert_int_equal(shim_batch_done(&sends[i]), i == 0);
        }
        for (int i = 0; i < 2; i++) {
            post_receive(&receives, 0, received, bytes);
            assert_int_equal(finish(&receives), COLL_OK);
            assert_int_equal(received[bytes - 1], 5 + i);
        }
        assert_int_equal(finish(&sends[0]) | finish(&sends[1]), COLL_OK);
        drain();
    }
}

TEST(abandoned_transfers_leave_the_rest_of_their_packet_alone)
{
    uint64_t sent[] = {1, 2}, received[2] = {0};
    shim_batch sends[2] = {0}, receives[2] = {0};
    shim_allow_holding(ends[0], true);
    for (size_t i = 0; i < 2; i++) {
        post_receive(&receives[i], i, &received[i], SHORT);
        ends[0]->send(ends[0], &sends[i], 1, (shim_tag){.digest = i}, &sent[i], SHORT, true);
    }
    ends[0]->abandon(ends[0], &sends[0]);
    ends[1]->abandon(ends[1], &receives[0]);
    assert_true(shim_batch_done(&sends[0]) && shim_batch_done(&receives[0]));
    assert_int_equal(finish(&receives[1]) | finish(&sends[1]), COLL_OK);
    assert_true(received[0] == 0 && received[1] == 2 && sends[0].pending == 0);
}

#define ON_NEW_ENDS(test) cmocka_unit_test_setup_teardown(test, open_ends, close_ends)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_NEW_ENDS(a_lone_message_leaves_at_once_and_held_ones_in_one_packet),
        ON_NEW_ENDS(a_full_packet_leaves_by_itself),
        ON_NEW_ENDS(messages_of_one_tag_keep_their_order),
        ON_NEW_ENDS(a_message_of_another_length_fails_its_receive),
        ON_NEW_ENDS(a_confirmed_send_waits_only_if_the_one_before_has_not_been_received),
        ON_NEW_ENDS(abandoned_transfers_leave_the_rest_of_their_packet_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
