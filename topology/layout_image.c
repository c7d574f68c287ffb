#include "topology/layout_image.h"

#include <stdlib.h>
#include <string.h>

/* An image holds the layout struct and then its arrays, each with room for size + 1 entries. */
enum { ARRAYS = 8 };

static int **array_of(layout *team, int index)
{
    int **arrays[ARRAYS] = {&team->nodes.starts, &team->nodes.members, &team->nodes.part_of,
                            &team->runs.starts,  &team->runs.members,  &team->runs.part_of,
                            &team->job_ranks,    &team->local_index};
    return arrays[index];
}

static int *place_of(void *image, int size, int index)
{
    return (int *)((layout *)image + 1) + (size_t)index * ((size_t)size + 1);
}

size_t layout_image_bytes(int size)
{
    return sizeof(layout) + ARRAYS * ((size_t)size + 1) * sizeof(int);
}

void layout_image_write(void *image, const layout *original)
{
    layout *copy = memcpy(image, original, sizeof *original);
    for (int i = 0; i < ARRAYS; i++) {
        const int *array = *array_of(copy, i);
        bool starts = array == copy->nodes.starts || array == copy->runs.starts;
        memcpy(place_of(image, copy->size, i), array, ((size_t)copy->size + starts) * sizeof(int));
    }
}

layout *layout_of_image(void *image, const locality *localities)
{
    layout *team = malloc(sizeof *team);
    if (!team)
        return NULL;
    memcpy(team, image, sizeof *team);
    for (int i = 0; i < ARRAYS; i++)
        *array_of(team, i) = place_of(image, team->size, i);
    team->localities = localities;
    atomic_init(&team->users, 1);
    return team;
}
