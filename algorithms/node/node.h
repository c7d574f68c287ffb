/* One pass of two_level inside a node: its slots, and the ways its ranks wait for each other.
 * All members make the same calls in the same order, since each call takes the next stage. */
#ifndef ALGORITHMS_NODE_NODE_H
#define ALGORITHMS_NODE_NODE_H

#include "algorithms/node/levels.h"
#include "algorithms/node/subgroups.h"
#include "algorithms/segments.h"

typedef struct node {
    builder *plan;
    const call *call;
    levels levels;
    int index;        /* among levels.parts */
    bool alone;       /* there is no other part */
    const int *ranks; /* of the members */
    int size, me;
    int first_leader; /* the call's root if it is here, or else member 0. Leader 0 is the first
                         leader */
    int leader;       /* which one I am, or NOBODY */
    subgroups subgroups;
    size_t slot_bytes;
    int stage;
} node;

/* Takes a frame with slots of the given size. */
node node_open(builder *plan, const call *call, levels split, size_t slot_bytes);
/* Cuts the call into segments, and has `build` write the steps of a node for each. */
void node_build_segments(builder *plan, const call *call, void (*build)(node *here));

/* The first leader of any part, and the member that is one of this part's leaders. */
int node_first_leader_of(const node *here, int part);
int node_leader(const node *here, int leader);
int node_local_index(const node *here, int index);
span node_slot(const node *here, int index);

int node_next_stage(node *here);
void node_await(const node *here, int index, int stage);
/* The subgroup's leader awaits its members. The others go on. */
void node_await_subgroup(const node *here, subgroup round, int stage);
/* The first leader learns that all have come this far. */
void node_fan_in(node *here);
/* All learn that the first leader has come this far. */
void node_fan_out(node *here);
/* All learn that all have come this far. */
void node_sync(node *here);
/* As node_sync, but a member's news is sure only after node_collect, so that work can start on what
 * has come. */
int node_publish(node *here);
/* As node_fan_in, in the same way. */
int node_publish_to_first_leader(node *here);
void node_collect(const node *here, int index, int stage);
/* The leaders learn that all have come this far, and the other way round. */
void node_tell_leaders(node *here);
void node_hear_leaders(node *here);

/* The first leader's `source` to everybody's `output`. */
void node_bcast(node *here, span source, span output);

/* A call among the leaders with my number, one on each node, for the caller to give buffers to. */
call node_network_call(const node *here, collective kind);
/* Afterwards the results are there, but sends may still be reading: only reads may follow. */
void node_run_network(const node *here, const call *between);

#endif
