/* One round of a proxy's waiting: its parts name what they wait for, and then it sleeps. */
#ifndef TOOLS_COLLRUN_BASE_EVENTS_H
#define TOOLS_COLLRUN_BASE_EVENTS_H

#include <poll.h>

typedef void event_handler(void *context);

/* Starts zeroed. */
typedef struct events {
    struct pollfd *files;
    struct reaction *reactions;
    int count, room;
    double deadline; /* 0: none */
} events;

/* Does nothing for a closed file, nor if it gets closed before its turn. The handler may be NULL.
 */
void events_watch(events *round, const int *file, short wanted, event_handler *handle,
                  void *context);
/* By seconds_now(); 0 is never. */
void events_wake_by(events *round, double time);
/* Sleeps, calls the handlers, and starts a new round. */
void events_wait(events *round);

#endif
