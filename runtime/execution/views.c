#include "runtime/execution/views.h"

#include "runtime/execution/binding.h"

void take_offer_step(const execution *active, lane *mine, const step *offer)
{
    heap_address address =
        active->mode == DENSE_MODE
            ? heap_address_of(active->team->heap_windows, mine->bases[offer->from.space])
            : 0;
    mine->has_offered = address;
    memcpy(lane_address(active, mine, offer->to), &address, sizeof address);
}

bool map_offered_buffer(execution *active, const lane *mine)
{
    const team_transport *team = active->team;
    heap_address offered = cell_offer(mine->awaited_cell);
    return !offered ||
           heap_window_map(team->heap_windows, team->node->headers[mine->awaited]->owner,
                           offered) ||
           execution_fail(active, FAULT_MEMORY, team->rank);
}

bool views_were_sound(execution *active)
{
    const team_transport *team = active->team;
    for (int other = 0; other < team->node->count; other++)
        if (team->node->headers[other]->failed)
            return execution_fail(active, FAULT_PEER_FAILED,
                                  layout_neighbour(team->layout, team->rank, other));
    return true;
}
