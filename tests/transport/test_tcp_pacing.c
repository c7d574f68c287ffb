/* The sockets here are never bound or connected. */
#include "harness/unit.h"
#include "transport/tcp_pacing.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

static int socket_with(const char *control)
{
    int made = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(made >= 0);
    if (setsockopt(made, IPPROTO_TCP, TCP_CONGESTION, control, (socklen_t)strlen(control)) != 0)
        skip();
    return made;
}

static void expect_control(int open, const char *control)
{
    char found[16] = "";
    socklen_t length = sizeof found - 1;
    assert_int_equal(getsockopt(open, IPPROTO_TCP, TCP_CONGESTION, found, &length), 0);
    assert_string_equal(found, control);
}

TEST(only_sockets_opened_since_the_mark_leave_bbr)
{
    int gap = socket_with("bbr"), the_programs = socket_with("bbr");
    close(gap);
    descriptor_mark before;
    descriptors_mark(&before);
    int below = socket_with("bbr"), above = socket_with("bbr");
    tcp_stop_pacing(&before);
    expect_control(below, "reno");
    expect_control(above, "reno");
    expect_control(the_programs, "bbr");
}

TEST(another_congestion_control_is_kept)
{
    descriptor_mark before;
    descriptors_mark(&before);
    int made = socket_with("cubic");
    tcp_stop_pacing(&before);
    expect_control(made, "cubic");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_sockets_opened_since_the_mark_leave_bbr),
        cmocka_unit_test(another_congestion_control_is_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
