/* Adding up what a call costs inside a node, in closed form. A price describes one pass as phases
 * that follow each other. A phase lasts as long as one of its ranks takes, or as the links, memory
 * or cores that they share, whichever is longer. */
#ifndef ALGORITHMS_PRICING_H
#define ALGORITHMS_PRICING_H

#include "algorithms/algorithm.h"

/* A hand-over moves its line twice, to the writer and back. A signal that is there already moves
 * once, and the core runs ahead of half of that. So does the first line of the data behind it. */
#define LOOK_SHARE 0.25

/* Where a rank's peers lie, on average. */
typedef struct peer_mix {
    double latency, seconds_a_byte;
    double farthest; /* the longest latency */
    double outside_cache, outside_package;
} peer_mix;

typedef struct pricing {
    const double *figure;
    const layout *team;
    int ranks;            /* on the node */
    int parts[DISTANCES]; /* as in node_shape */
    distance farthest;
    double cores;  /* for its ranks */
    double used;   /* the bytes that compete for its caches */
    double misses; /* the share of the user's data that no cache holds */
    node_price pass;
    double stage, longest_stage; /* see pricing_hand_on */
} pricing;

/* Each of `readers` ranks awaits `count` others, and takes `bytes` from each. */
typedef struct reading {
    double readers, count, bytes;
    peer_mix from;
    double sources; /* how many ranks are read in all */
    bool same_data; /* so only one reader in each cache fetches it from outside */
    bool in_slot;   /* though a note could hold it */
    bool reduces;
    bool user_data; /* it goes to the user's buffer, or is added to data from there */
    bool single_copy;
} reading;

/* For so many ranks of the team's fullest node. */
double pricing_cores(const layout *team, int ranks);
pricing pricing_open(const workload *work, int ranks, const node_figures *figures);
/* For slots that are large enough to push the user's data out of the caches. */
void pricing_use_memory(pricing *sum, double bytes);
/* The first pass takes all its phases. Each further one takes the longest stage. */
node_price pricing_close(const pricing *sum, double passes);
/* Ends a stage: other ranks do what follows, while these go on to the next pass. */
void pricing_hand_on(pricing *sum);

peer_mix peers_at(const pricing *sum, distance apart);
/* `beyond` has the share of the peers that lie outside a rank's cache, NUMA domain and package. */
peer_mix peers_beyond(const pricing *sum, const double beyond[SAME_NODE]);
/* One rank of each of the node's caches, or all its ranks; never the rank itself. */
peer_mix peers_in_other_caches(const pricing *sum);
peer_mix peers_anywhere(const pricing *sum);

/* So many ranks each copy the user's data within their own cache. */
void price_copying(pricing *sum, double ranks, double bytes);
void price_reading(pricing *sum, reading phase);

/* What those are made of: a phase in which `ranks` ranks each spend `each`, after so many waits for
 * one another, and which keeps the busiest link or memory busy for `shared` seconds. */
void price_phase(pricing *sum, double ranks, double waits, node_price each, double shared);
/* For `bytes` in all to go to `peers`, where the side with fewer ranks has `ends` of them, and for
 * `user_bytes` in all to come from or go to the user's buffers. */
double pricing_shared_seconds(const pricing *sum, double bytes, peer_mix peers, double ends,
                              double user_bytes);
double pricing_reduce_seconds(const pricing *sum, double bytes);

/* A block of a call that hides its sizes is priced as this long. */
#define TYPICAL_HIDDEN_BLOCK 256

#endif
