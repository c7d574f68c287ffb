#include "transport/tcp_pacing.h"

#include "support/basics.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

void descriptors_mark(descriptor_mark *now)
{
    int lowest = open("/", O_PATH | O_CLOEXEC);
    if (lowest >= 0)
        close(lowest);
    for (size_t i = 0; i < LENGTH(now->stretch); i++)
        now->stretch[i] = (struct pollfd){.fd = lowest + (int)i};
    poll(now->stretch, LENGTH(now->stretch), 0);
}

void tcp_stop_pacing(const descriptor_mark *since)
{
    for (size_t i = 0; i < LENGTH(since->stretch); i++) {
        const struct pollfd *then = &since->stretch[i];
        char control[16];
        socklen_t length = sizeof control;
        if (then->revents & POLLNVAL &&
            getsockopt(then->fd, IPPROTO_TCP, TCP_CONGESTION, control, &length) == 0 &&
            strncmp(control, "bbr", strlen("bbr")) == 0)
            setsockopt(then->fd, IPPROTO_TCP, TCP_CONGESTION, "reno", strlen("reno"));
    }
}
