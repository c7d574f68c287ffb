#include "tools/colltune/colltune.h"

#define MOST_FOOTPRINT (64 * MIB)

bool course_is_modest(collective kind, size_t bytes, int ranks)
{
    return exercise_footprint(kind, bytes, ranks) <= MOST_FOOTPRINT;
}

course course_create(const tuner *self, const communicator *members, collective kind, size_t bytes)
{
    if (!collective_hides_sizes(kind))
        return (course){{exercise_create(members, kind, bytes)}, 1};
    /* Take the sizes in the middle of each third of the list. */
    const size_list *list = &self->sizes[kind];
    course track = {0};
    for (int i = 0; i < MOST_TASKS; i++) {
        bytes = list->sizes[list->count * (2 * i + 1) / (2 * MOST_TASKS)];
        while (!course_is_modest(kind, bytes, members->size))
            bytes /= 2;
        track.tasks[track.count++] = exercise_create(members, kind, bytes);
    }
    return track;
}

void course_free(course *track)
{
    for (int i = 0; i < track->count; i++)
        exercise_free(&track->tasks[i]);
}
