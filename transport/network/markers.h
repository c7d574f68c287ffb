/* A *marker* is a confirmed message that its sender does not wait for. A shim sends a copy, and so
 * learns whether the receiver keeps up, without making it meet the sender in that very call. A team
 * has at most one marker under way to each peer. The UCX shim and the host's shim each keep a list
 * of markers, under their own lock. */
#ifndef TRANSPORT_NETWORK_MARKERS_H
#define TRANSPORT_NETWORK_MARKERS_H

#include "transport/network/shim.h"

/* A rank that only sends may not have polled since its last marker was confirmed. So a shim polls
 * up to this many times before it adds another. */
enum { POLLS_FOR_MARKERS = 64 };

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
/* Call this only when the network can no longer read the markers. */
void markers_free(marker *list);
bool markers_are_under_way(marker *list);

#endif
