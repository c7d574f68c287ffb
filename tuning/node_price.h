/* Estimates the time that a hierarchical algorithm spends inside a node, for model.c and colltune.
 * It builds and prices the plans of two ranks of the team's fullest node: the first, which leads,
 * and the last, which stands for the others. So a new method needs no cost formula. The price is
 * rough: it only has to put good methods on the short list, and measuring does the rest. */
#ifndef TUNING_NODE_PRICE_H
#define TUNING_NODE_PRICE_H

#include "algorithms/call/algorithm.h"
#include "tuning/figures.h"

typedef enum price_part {
    PRICE_HANDOVERS,
    PRICE_COPIES, /* copies and reductions */
    PRICE_SINGLE_COPIES,
    PRICE_MESSAGES,
    PRICE_LINKS,    /* waiting for links and memory that other ranks use too */
    PRICE_CROWDING, /* waiting for a core */
    PRICE_PARTS
} price_part;

/* The seconds that a call spends inside a node. */
typedef struct node_price {
    double of[PRICE_PARTS];
} node_price;

static inline double price_total(const node_price *price)
{
    double total = 0;
    for (int part = 0; part < PRICE_PARTS; part++)
        total += price->of[part];
    return total;
}

/* The configuration must be complete, and accept the work. Without memory, the price is NaN. */
node_price node_price_of(const configuration *how, const workload *work,
                         const node_figures *figures);

/* The seconds for which the node's busiest link, or its memory, is busy if each rank receives
 * `bytes` in messages, from peers that are spread evenly over the node. */
double messages_shared_seconds(const layout *team, const node_figures *figures, double bytes);

/* Returns how many cores `ranks` ranks of the team's fullest node have between them. */
double cores_for(const layout *team, int ranks);

/* The length to price the work's blocks with. Where a call hides its sizes, the methods of one node
 * differ only for long blocks, and those across nodes mostly for short ones. */
static inline size_t priced_bytes(const workload *work)
{
    return !collective_hides_sizes(work->collective)  ? work->bytes
           : work->resources.layout->nodes.count == 1 ? 256 * KIB
                                                      : 256;
}

#endif
