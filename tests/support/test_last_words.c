/* A message that an abort may follow has been read before the call returns. */
#include "harness/unit.h"
#include "support/text/last_words.h"

#include <pthread.h>

typedef struct launcher {
    int pipe[2];
    char heard[64];
} launcher;

static void *read_late(void *context)
{
    launcher *slow = context;
    usleep(20000);
    return read(slow->pipe[0], slow->heard, sizeof slow->heard - 1) > 0 ? slow : NULL;
}

/* Returns the bytes left unread by a call that did not use up its time. */
static int speak_to(const launcher *listener)
{
    int usual = dup(STDERR_FILENO), unread = -1;
    dup2(listener->pipe[1], STDERR_FILENO);
    double start = seconds_now();
    say_last_words("rank %d ends the job", 3);
    ioctl(listener->pipe[0], FIONREAD, &unread);
    bool gave_up = seconds_now() - start >= LAST_WORDS_SECONDS;
    dup2(usual, STDERR_FILENO);
    close(usual);
    return gave_up ? 0 : unread;
}

TEST(a_slow_launcher_hears_them_first)
{
    launcher slow = {0};
    pthread_t reader;
    assert_int_equal(pipe(slow.pipe), 0);
    assert_int_equal(pthread_create(&reader, NULL, read_late, &slow), 0);
    int unread = speak_to(&slow);
    pthread_join(reader, NULL);
    assert_int_equal(unread, 0);
    assert_string_equal(slow.heard, "libcoll: rank 3 ends the job\n");
}

TEST(a_stalled_launcher_does_not_hold_the_rank)
{
    launcher stalled = {0};
    assert_int_equal(pipe(stalled.pipe), 0);
    assert_int_equal(speak_to(&stalled), 0);
    assert_non_null(read_late(&stalled));
    assert_string_equal(stalled.heard, "libcoll: rank 3 ends the job\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_launcher_hears_them_first),
        cmocka_unit_test(a_stalled_launcher_does_not_hold_the_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
