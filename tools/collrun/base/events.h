/* The event loop of a proxy, over poll(). In each round the proxy's parts name the files and
 * deadlines that they wait for, and events_wait then sleeps and calls the handlers. Nothing stays
 * registered from one round to the next. Only the proxy's main thread uses it. */
#ifndef TOOLS_COLLRUN_BASE_EVENTS_H
#define TOOLS_COLLRUN_BASE_EVENTS_H

#include <poll.h>

typedef void event_handler(void *context);

/* Starts zeroed. */
typedef struct events {
    struct pollfd *files;
    struct reaction *reactions;
    int count, room;
    double deadline; /* 0 if there is none */
} events;

/* Calls `handle`, which may be NULL, if *file gets ready in this round. Does nothing if the file is
 * closed (-1), or gets closed before its handler is due. */
void events_watch(events *round, const int *file, short wanted, event_handler *handle,
                  void *context);
/* Ends the round's sleep by `time`, on the clock of seconds_now(). A time of 0 is ignored. */
void events_wake_by(events *round, double time);
/* Sleeps, calls the handlers, and starts a new round. */
void events_wait(events *round);

#endif
