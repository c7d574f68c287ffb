/* One pass of two_level inside a node: its slots, and the ways its ranks wait for each other.
 *
 * Ranks here are *members*, counted from 0 within their node. A signal carries a stage, which rises
 * within the pass. Most of these functions take the next stage, so all members must call the same
 * ones in the same order. */
#ifndef ALGORITHMS_NODE_NODE_H
#define ALGORITHMS_NODE_NODE_H

#include "algorithms/call/segments.h"
#include "algorithms/node/levels.h"
#include "algorithms/node/subgroups.h"

typedef struct node {
    builder *plan;
    const call *call;
    levels levels;
    int index;        /* among levels.parts */
    bool alone;       /* there is no other part */
    const int *ranks; /* of the members, in the team */
    int size, me;
    int stride; /* of node_peer */
    /* The node's leaders are the members that use the network, and are consecutive. The first is
     * the call's root if that is here, or else member 0. It is also the root of the tree of
     * subgroups. */
    int first_leader;
    int leader;     /* my number among the leaders, or NOBODY */
    subgroups tree; /* built by the first call of node_tree */
    sum_tree order; /* of its sums, over the members in that tree's order; built with it */
    size_t slot_bytes;
    int stage;
    /* For views.h: who reads this member's input, and the stage at which they are through. */
    bool has_views;
    subgroup viewers;
    int viewed;
} node;

/* Takes a frame with slots of at most the given size. */
node node_open(builder *plan, const call *call, levels split, size_t slot_bytes);
/* Cuts the call into segments, and has `build` write the steps of a node for each. */
void node_build_segments(builder *plan, const call *call, void (*build)(node *here));
/* The same for one node, where a pass deals only with the peers of the turns from `first` to
 * `end` - 1, so that a slot holds long pieces for a few and not crumbs for all. */
void node_build_windows(builder *plan, const call *call,
                        void (*build)(node *here, int first, int end));

const subgroups *node_tree(node *here);
/* Which member of that part is its first leader. */
int node_first_leader_of(const node *here, int part);
/* The member that has this number among the leaders. */
int node_leader(const node *here, int leader);
/* So many members from this one on, going round. */
subgroup node_members(const node *here, int first, int count);
/* The member so many places after me, going round. */
int node_after(const node *here, int places);
/* My peer in a turn from 1 to size - 1. The member whose peer I am in that turn is my peer in turn
 * -turn, or size - turn. In an alltoall near and far peers alternate, to keep the links busy. */
int node_peer(const node *here, int turn);
int node_local_index(const node *here, int index);
span node_slot(const node *here, int index);

int node_next_stage(node *here);
/* Signals a stage to any member that cares to await it, or to one alone. */
void node_signal(const node *here, int stage);
void node_signal_to(const node *here, int index, int stage);
/* For a plan_signal to these alone. */
void node_add_readers(const node *here, subgroup round);
/* Takes the next stage, and signals it to all. */
int node_publish(node *here);
void node_await(const node *here, int index, int stage);
/* The subgroup's leader awaits its members. The others go on. */
void node_await_subgroup(const node *here, subgroup round, int stage);
/* The leader of the last subgroup that I am a member of; NOBODY for the first leader. */
int node_parent(node *here);

/* The first leader learns that all have come this far. */
void node_fan_in(node *here);
/* All learn that the first leader has come this far. */
void node_fan_out(node *here);
/* All learn that all have come this far. */
void node_sync(node *here);
/* Afterwards the leaders may use every member's slot, and the other way round. */
void node_tell_leaders(node *here);
void node_hear_leaders(node *here);
/* The first leader's `source` to everybody's `output`, down the tree. */
void node_bcast(node *here, span source, span output);

/* A call among the leaders with my number, one on each node, for the caller to give buffers to. */
call node_network_call(const node *here, collective kind);
/* Afterwards the results are there, but sends may still be reading: only reads may follow. */
void node_run_network(const node *here, const call *between);

#endif
