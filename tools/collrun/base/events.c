#include "tools/collrun/base/events.h"

#include "tools/collrun/base/fatal.h"

#include <math.h>

struct reaction {
    const int *file;
    event_handler *handle;
    void *context;
};

void events_watch(events *round, const int *file, short wanted, event_handler *handle,
                  void *context)
{
    if (*file < 0)
        return;
    if (round->count == round->room) {
        round->files = with_room(round->files, round->room, sizeof *round->files);
        round->reactions = with_room(round->reactions, round->room++, sizeof *round->reactions);
    }
    round->files[round->count] = (struct pollfd){.fd = *file, .events = wanted};
    round->reactions[round->count++] = (struct reaction){file, handle, context};
}

void events_wake_by(events *round, double time)
{
    if (time > 0 && (round->deadline == 0 || time < round->deadline))
        round->deadline = time;
}

void events_wait(events *round)
{
    double seconds = fmin(fmax(round->deadline - seconds_now(), 0), 3600);
    poll(round->files, round->count, round->deadline > 0 ? (int)ceil(1000 * seconds) : -1);
    for (int i = 0; i < round->count; i++) {
        const struct reaction *due = &round->reactions[i];
        if (round->files[i].revents && *due->file >= 0 && due->handle)
            due->handle(due->context);
    }
    round->count = 0;
    round->deadline = 0;
}
