/* The sub-teams of an allocation: fewer nodes and fewer ranks on each, by factors of four. */
#include "tools/colltune/colltune.h"

#include <math.h>

enum { STEP = 4, MOST_COUNTS = 4 };

/* Lists `most`, a quarter of it and so on while that is above 1, and then 1. Rules measured at a
 * count apply down to least[]: those for 16 cover 5 to 16. */
static int counts_from(int most, int counts[MOST_COUNTS], size_t least[MOST_COUNTS])
{
    int found = 0;
    for (int count = most; count > 1 && found < MOST_COUNTS - 1; count /= STEP) {
        least[found] = (size_t)more(2, count / STEP + 1);
        counts[found++] = count;
    }
    least[found] = 1;
    counts[found] = 1;
    return found + 1;
}

int scopes_of(const layout *world, scope scopes[MOST_SCOPES])
{
    int nodes[MOST_COUNTS], widths[MOST_COUNTS], count = 0;
    size_t least_nodes[MOST_COUNTS], least_widths[MOST_COUNTS];
    int node_counts = counts_from(world->nodes.count, nodes, least_nodes),
        width_counts = counts_from(world->nodes.largest, widths, least_widths);
    for (int i = 0; i < node_counts; i++)
        for (int j = 0; j < width_counts && nodes[i] * widths[j] > 1; j++)
            scopes[count++] =
                (scope){nodes[i],
                        widths[j],
                        {.least = {[BY_NODES] = least_nodes[i], least_widths[j]},
                         .most = {SIZE_MAX, SIZE_MAX, (size_t)nodes[i], (size_t)widths[j]}}};
    /* The whole job is the likeliest to be run again, and has the most candidates. */
    double whole = fmax(0.4, 2.0 / (count + 1));
    for (int i = 0; i < count; i++)
        scopes[i].share = i == 0 ? whole : (1 - whole) / (count - 1);
    return count;
}

communicator scope_communicator(const communicator *world, int nodes, int ranks_per_node)
{
    const layout *team = team_layout(world->team);
    return backend_split(world, team->nodes.part_of[world->rank] < nodes &&
                                    team->local_index[world->rank] < ranks_per_node);
}
