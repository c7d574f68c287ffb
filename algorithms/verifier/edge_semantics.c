#include "algorithms/verifier/edge_semantics.h"

int matching_block(const neighbor_lists *senders, const neighbor_lists *receivers, int receiver,
                   int block)
{
    if (receivers->is_cartesian)
        return block ^ 1;
    int earlier = 0, found = 0;
    for (int i = 0; i < block; i++)
        earlier += receivers->peers[INCOMING][i] == receivers->peers[INCOMING][block];
    while (senders->peers[OUTGOING][found] != receiver || earlier-- > 0)
        found++;
    return found;
}
