/* A launcher's process, such as ssh, and the way by which it takes a brief to its proxies. */
#ifndef TRANSPORT_LAUNCHER_CHANNEL_H
#define TRANSPORT_LAUNCHER_CHANNEL_H

#include "transport/launcher/proxy.h"

typedef struct channel {
    proxy *owner;
    subtree hosts; /* that it starts proxies on */
    pid_t process; /* 0 once it has ended, and where the user is the launcher */
    int lifeline;  /* its stdin: the proxies leave when that closes */
    int chatter;   /* its stdout and stderr */
    buffer unsent, said;
    char *ticket;
    bool trusted; /* a proxy has answered, so what it says is no longer kept to explain a failure */
} channel;

/* Starts the launcher, unless that has to wait for its ticket. */
void channel_open(channel *way, proxy *owner, subtree hosts);
void channel_brief(channel *way, const brief *orders);
void channel_watch(channel *way, events *round);
void channel_trust(channel *way);
void channel_close(channel *way);
/* The last line that the launcher has said, or "". Earlier ones go to the output. */
const char *channel_last_words(channel *way);

#endif
