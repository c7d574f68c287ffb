/* Works out who talks to whom in the ports method, for its builders in moving.c and summing.c. A
 * *port* is a member of a node in its role of dealing with one other node, over a *link*. Each link
 * of a round has its own port, as far as the node has members. The *hub* is the member that holds
 * what the node has gathered so far. As in node/node.h, all members must call the same functions in
 * the same order.
 *
 * At one radix, two nodes meet through the same two ranks whatever the collective and the root, so
 * a rank's connections grow only with the rounds. Another radix may pair other ranks. So may an
 * alltoall or a reduce-scatter, which ignore the radix and link all nodes in one round. */
#ifndef ALGORITHMS_PORTS_LINKS_H
#define ALGORITHMS_PORTS_LINKS_H

#include "algorithms/node/node.h"
#include "algorithms/ports/split.h"

typedef struct port_link {
    node_range group; /* the nodes that the other node stands for */
    int port;         /* the member of this node that serves the link */
    int peer;         /* the rank at the other end */
    bool sends, receives;
    span sent, arrival; /* set by the builder. An arrival lies in the port's slot */
} port_link;

typedef struct port_round {
    node_range own, all; /* this node's group, and the larger group that the round forms */
    port_link *links;
    int count;
    /* The stage at which the hub's slot holds what the ports send; 0 if they need nothing from the
     * hub. */
    int published;
    int arrived; /* the stage at which the ports have their arrivals */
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
    /* In a rooted call: the nodes that this node stands for, and the link towards the root. On the
     * root's node, up.port is NOBODY. */
    node_range below;
    port_link up;
    size_t *used; /* by member: the bytes of its slot that are allocated */
} ports;

/* Works out this node's rounds. A call without a root gets links that go both ways. A rooted call
 * gets the links to the groups below this node. The first `reserved` bytes of each slot are left to
 * the caller. */
ports ports_open(node *here, size_t reserved);
/* Allocates `bytes` in a member's slot. All members must make the same allocations in the same
 * order. */
span ports_take_room(ports *self, int member, size_t bytes);

void ports_publish(const ports *self, port_round *round);
/* Makes this member's sends and receives of the round, and signals once its receives are
 * complete. */
void ports_trade(const ports *self, port_round *round);
void ports_await_arrivals(const ports *self, const port_round *round);
/* Sends `data`, which lies in the hub's slot, through the port that leads towards the root. */
void ports_send_up(const ports *self, span data);

/* Whether the node and its last round are so small that all members should read that round's
 * arrivals themselves, and not get them through the hub. */
bool ports_are_few(const ports *self);

#endif
