/* The two_level builders' view of one pass inside a node: its slots, and the ways in which its
 * ranks wait for each other. The ranks are called *members* here, and are counted from 0 within
 * their node. Where rank order matters, a "node" is a run of consecutive ranks on one
 * (levels.parts).
 *
 * A signal carries a stage, which rises within the pass. Most of these functions use up the next
 * stage, so all members must call the same ones in the same order. A `node` is valid only while its
 * plan is being written. */
#ifndef ALGORITHMS_NODE_NODE_H
#define ALGORITHMS_NODE_NODE_H

#include "algorithms/call/segments.h"
#include "algorithms/node/levels.h"
#include "algorithms/node/subgroups.h"

typedef struct node {
    builder *plan;
    const call *call;
    levels levels;
    int index;        /* this node's index in levels.parts */
    bool alone;       /* this node is the team's only part */
    const int *ranks; /* the members' ranks in the team */
    int size, me;
    int stride; /* the distance between node_peer's successive peers */
    /* The node's *leaders* are the members that use the network, and are consecutive. The first is
     * the call's root if that is on this node, or else member 0. It is also the root of the tree of
     * subgroups. */
    int first_leader;
    int leader;     /* my number among the leaders, or NOBODY */
    subgroups tree; /* built by the first call of node_tree */
    /* the order of the node's sums, with leaves as in tree.order; built with `tree` */
    sum_tree order;
    size_t slot_bytes;
    int stage;
    /* For views.h: the members that read this member's input, and the stage at which they have
     * finished. */
    bool has_views;
    subgroup viewers;
    int viewed;
} node;

/* Opens a frame for this rank's node, with slots of at most `slot_bytes`. */
node node_open(builder *plan, const call *call, levels split, size_t slot_bytes);
/* Cuts the call into segments, and calls `build` to write this rank's steps for each. */
void node_build_segments(builder *plan, const call *call, void (*build)(node *here));
/* Like node_build_segments, for a team on one node. Each pass deals only with a *window* of peers:
 * those at the shifts (see node_peer) from `first` to `end` - 1. A slot then holds long pieces for
 * a few peers, and not tiny ones for all. */
void node_build_windows(builder *plan, const call *call,
                        void (*build)(node *here, int first, int end));

const subgroups *node_tree(node *here);
/* Returns which member of a part is its first leader. */
int node_first_leader_of(const node *here, int part);
/* Returns the member that has this number among the leaders. */
int node_leader(const node *here, int leader);
/* Returns `count` members from `first` on, wrapping around. */
subgroup node_members(const node *here, int first, int count);
/* Returns the member that comes `places` after me, wrapping around. */
int node_after(const node *here, int places);
/* Returns my peer at a *shift* from 1 to size - 1; the shifts reach every other member once. The
 * member whose peer I am at that shift is my peer at -shift, or size - shift. In an alltoall on a
 * node with several caches, near and far peers alternate, to keep the links evenly busy. */
int node_peer(const node *here, int shift);
int node_local_index(const node *here, int index);
span node_slot(const node *here, int index);

int node_next_stage(node *here);
/* node_signal signals a stage with all members as readers. node_signal_to names only one reader. */
void node_signal(const node *here, int stage);
void node_signal_to(const node *here, int index, int stage);
/* Names a subgroup's members as readers, for a plan_signal that only they await. */
void node_add_readers(const node *here, subgroup round);
/* Takes the next stage, signals it to all members, and returns it. */
int node_publish(node *here);
void node_await(const node *here, int index, int stage);
/* The subgroup's leader awaits its members. The others go on. */
void node_await_subgroup(const node *here, subgroup round, int stage);
/* Returns my parent in the tree: the leader of the highest subgroup that I am a member of. NOBODY
 * for the first leader. */
int node_parent(node *here);

/* The first leader waits until all members have arrived here. */
void node_fan_in(node *here);
/* All members wait until the first leader has arrived here. */
void node_fan_out(node *here);
/* A barrier: all members wait until all have arrived here. */
void node_sync(node *here);
/* After node_tell_leaders, the leaders may use every member's slot. After node_hear_leaders, every
 * member may use the leaders' slots. */
void node_tell_leaders(node *here);
void node_hear_leaders(node *here);
/* Copies the first leader's `source` to every member's `output`, down the tree. */
void node_bcast(node *here, span source, span output);

/* Returns a call among the leaders that have my number, one on each node. The caller sets its
 * buffers, and passes it to node_run_network. */
call node_network_call(const node *here, collective kind);
/* Runs the network algorithm, if this member is a leader and there are several nodes. Afterwards
 * the results have arrived, but sends may still be under way, so the buffers may only be read. */
void node_run_network(const node *here, const call *between);

#endif
