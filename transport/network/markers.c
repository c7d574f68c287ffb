#include "transport/network/markers.h"

#include <stdlib.h>
#include <string.h>

marker *marker_add(marker **list, int peer, uint32_t team, const void *data, size_t bytes)
{
    for (marker **link = list, *old; (old = *link);) {
        if (shim_batch_done(&old->batch)) {
            *link = old->next;
            free(old);
        } else if (old->peer == peer && old->team == team) {
            return NULL;
        } else {
            link = &old->next;
        }
    }
    marker *added = malloc(sizeof *added + bytes);
    if (!added)
        return NULL;
    *added = (marker){*list, peer, team};
    if (bytes)
        memcpy(added->data, data, bytes);
    return *list = added;
}

void markers_free(marker *list)
{
    for (marker *old; (old = list); free(old))
        list = old->next;
}

bool markers_are_under_way(marker *list)
{
    while (list && shim_batch_done(&list->batch))
        list = list->next;
    return list;
}
