/* Once a call has failed, nothing more is written to its buffers. */
#include "harness/unit.h"
#include "transport/network/ucx_shim.h"
#include "transport/shared_memory/single_copy.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 16 << 20, SENT = 1, REUSED = 2 };

TEST(a_message_that_is_half_received_writes_no_more)
{
    shim *ends[2];
    size_t length;
    for (int i = 0; i < 2; i++)
        assert_int_equal(ucx_shim_open((ucx_options){.peers = 2, .one_node = true}, &ends[i]),
                         COLL_OK);
    for (int i = 0; i < 2; i++)
        ucx_shim_set_peer(ends[i], 1 - i, ucx_shim_address(ends[1 - i], &length));
    static char sent[BYTES], received[BYTES];
    memset(sent, SENT, BYTES);
    shim_batch sending = {0}, receiving = {0}, other = {0};
    ends[1]->receive(ends[1], &receiving, (shim_tag){0}, received, BYTES, NULL);
    ends[1]->receive(ends[1], &other, (shim_tag){.team = 1}, NULL, 0, NULL);
    ends[0]->send(ends[0], &sending, 1, (shim_tag){0}, sent, BYTES, false);
    while (received[0] != SENT)
        for (int i = 0; i < 2; i++)
            ends[i]->progress(ends[i], NULL);
    assert_false(shim_batch_done(&receiving));

    ends[1]->abandon(ends[1], &receiving);
    memset(received, REUSED, BYTES);
    for (int round = 0; round < 100000; round++)
        for (int i = 0; i < 2; i++)
            ends[i]->progress(ends[i], NULL);
    assert_null(memchr(received, SENT, BYTES));
    /* Stopping that transfer took the others with it, which must not wait for ever. */
    assert_true(shim_batch_done(&other) && other.failure);
    ends[0]->abandon(ends[0], &sending);
    for (int i = 0; i < 2; i++)
        ends[i]->close(ends[i]);
}

static team_header headers[2], *both[] = {&headers[0], &headers[1]};
static const node_team owner = {.mine = &headers[0], .count = 2, .headers = both},
                       copier = {.mine = &headers[1], .count = 2, .headers = both};
static atomic_bool copy_is_over;

static void *copy_until_forbidden(void *unused)
{
    while (!headers[0].failed)
        continue;
    copy_is_over = true;
    return single_copy_end(&copier, 0) ? &copy_is_over : unused;
}

TEST(a_failed_rank_waits_for_single_copies_and_refuses_new_ones)
{
    assert_true(single_copy_begin(&copier, 0));
    pthread_t thread;
    void *copy_counts;
    assert_int_equal(pthread_create(&thread, NULL, copy_until_forbidden, NULL), 0);
    single_copies_forbid(&owner);
    assert_true(copy_is_over);
    pthread_join(thread, &copy_counts);
    assert_null(copy_counts);
    assert_false(single_copy_begin(&copier, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_that_is_half_received_writes_no_more),
        cmocka_unit_test(a_failed_rank_waits_for_single_copies_and_refuses_new_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
