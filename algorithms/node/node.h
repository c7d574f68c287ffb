/* One pass of two_level inside a node: its slots, and the ways its ranks wait for each other.
 * All members make the same calls in the same order, since each call takes the next stage. */
#ifndef ALGORITHMS_NODE_NODE_H
#define ALGORITHMS_NODE_NODE_H

#include "algorithms/node/circles.h"
#include "algorithms/node/levels.h"
#include "algorithms/segments.h"

typedef struct node {
    draft *plan;
    const call *call;
    levels levels;
    int index;        /* among levels.parts */
    bool alone;       /* there is no other part */
    const int *ranks; /* of the members */
    int size, me;
    int head;    /* the call's root if it is here, or else member 0. Carrier 0 is the head */
    int carrier; /* which one I am, or NOBODY */
    circles circles;
    size_t slot_bytes;
    int stage;
} node;

/* Takes a frame with slots of the given size. */
node node_open(draft *plan, const call *call, levels split, size_t slot_bytes);
/* Cuts the call into segments, and has `build` write the steps of a node for each. */
void node_build_segments(draft *plan, const call *call, void (*build)(node *here));

/* The head of any part, and the member that is one of this part's carriers. */
int node_head_of(const node *here, int part);
int node_carrier(const node *here, int carrier);
int node_local_index(const node *here, int index);
span node_slot(const node *here, int index);

int node_next_stage(node *here);
void node_await(const node *here, int index, int stage);
/* The circle's leader awaits its members. The others go on. */
void node_await_circle(const node *here, circle round, int stage);
/* The head learns that all have come this far. */
void node_fan_in(node *here);
/* All learn that the head has come this far. */
void node_fan_out(node *here);
/* All learn that all have come this far. */
void node_sync(node *here);
/* As node_sync, but a member's news is sure only after node_collect, so that work can start on what
 * has come. */
int node_publish(node *here);
/* As node_fan_in, in the same way. */
int node_publish_to_head(node *here);
void node_collect(const node *here, int index, int stage);
/* The carriers learn that all have come this far, and the other way round. */
void node_tell_carriers(node *here);
void node_hear_carriers(node *here);

/* The head's `source` to everybody's `output`. */
void node_bcast(node *here, span source, span output);

/* A call among the carriers with my number, one on each node, for the caller to give buffers to. */
call node_network_call(const node *here, collective kind);
/* Afterwards the results are there, but sends may still be reading: only reads may follow. */
void node_run_network(const node *here, const call *between);

#endif
