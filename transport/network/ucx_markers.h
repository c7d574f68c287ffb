/* A *marker* is a confirmed message that its sender does not wait for. The UCX shim sends a copy,
 * and so learns whether the receiver keeps up, without making it meet the sender in that very call.
 * A team has at most one marker under way to each peer. Only ucx_shim.c calls this, with the shim's
 * lock held while the shim is open. */
#ifndef TRANSPORT_NETWORK_UCX_MARKERS_H
#define TRANSPORT_NETWORK_UCX_MARKERS_H

#include "transport/network/shim.h"

/* An MPI library would wait for the receiver of a longer message too. */
#define LONGEST_MARKER (64 * KIB)

typedef struct marker {
    struct marker *next;
    int peer;
    uint32_t team;
    shim_batch batch;
    char data[];
} marker;

/* Copies a message into a new marker of the list. The caller must send it at once, in the marker's
 * batch. Returns NULL if the peer has yet to receive the team's last marker, or without memory. */
marker *marker_add(marker **list, int peer, uint32_t team, const void *data, size_t bytes);
/* Call this only after the worker has been destroyed. */
void markers_free(marker *list);
bool markers_are_under_way(marker *list);

#endif
