/* Who talks to whom in the ports method, for its builders.
 *
 * A *port* is a member of a node in its role of dealing with one other node. Each of a round's
 * links has its own port, as far as the node has members. Two nodes always meet through the same
 * two ranks, whatever the collective and the root, so a rank's connections grow with the rounds
 * alone. The *hub* is the member that holds what the node has so far. */
#ifndef ALGORITHMS_PORTS_LINKS_H
#define ALGORITHMS_PORTS_LINKS_H

#include "algorithms/node/node.h"
#include "algorithms/ports/split.h"

typedef struct port_link {
    node_range group; /* that the other node stands for */
    int port;         /* a member of this node */
    int peer;         /* a rank */
    bool sends, receives;
    span sent, arrival; /* for the builder to set. An arrival lies in the port's slot */
} port_link;

typedef struct port_round {
    node_range own, all; /* this node's group, and the one that the round joins it to */
    port_link *links;
    int count;
    int published; /* the stage at which the hub's slot has what the ports send; 0 if they need none
                      of it */
    int arrived;   /* the stage at which the ports have their arrivals */
} port_round;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the link
#define EACH_LINK(link, round)                                                                     \
    for (port_link *link = (round)->links; link < (round)->links + (round)->count; link++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct ports {
    node *here;
    int hub;
    port_round *rounds; /* from the smallest groups up */
    int count;
    /* In a rooted call: the nodes that this one stands for, and the link towards the root. On the
     * root's node that has no port. */
    node_range below;
    port_link up;
    size_t *used; /* of each member's slot */
} ports;

/* A call without a root gets links that go both ways. A rooted one gets those to the groups below
 * this node. The first `reserved` bytes of each slot are left to the caller. */
ports ports_open(node *here, size_t reserved);
/* All members must take the same rooms in the same order. */
span ports_take_room(ports *self, int member, size_t bytes);

void ports_publish(const ports *self, port_round *round);
/* Makes this member's sends and receives of the round, and signals what has arrived. */
void ports_trade(const ports *self, port_round *round);
void ports_await_arrivals(const ports *self, const port_round *round);
/* The hub hands `data`, which lies in its slot, to the port that sends it towards the root. */
void ports_send_up(const ports *self, span data);

/* Whether all members had better take the last round's arrivals themselves, and not through the
 * hub. */
bool ports_are_few(const ports *self);

#endif
