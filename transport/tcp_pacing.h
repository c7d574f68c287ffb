/* Keeps BBR off libcoll's own TCP sockets.
 *
 * BBR paces a sender at the rate that it has seen so far. Collectives send in bursts after pauses,
 * so that rate is far below the link's, and a long message takes from twice to ten times as long.
 * UCX has no setting for this and does not show its sockets, so they are found as the descriptors
 * that a call of UCX's has opened. Accepted sockets take after their listener. */
#ifndef TRANSPORT_TCP_PACING_H
#define TRANSPORT_TCP_PACING_H

#include <poll.h>

/* The stretch of descriptors from the lowest free one on, and which of them were free. */
typedef struct descriptor_mark {
    struct pollfd stretch[64];
} descriptor_mark;

void descriptors_mark(descriptor_mark *now);
/* Moves the sockets that were opened since the mark from BBR to Reno, which any user may choose. */
void tcp_stop_pacing(const descriptor_mark *since);

#endif
