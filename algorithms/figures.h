/* What the cost model knows of a node's speed, and the price that it works out from that. */
#ifndef ALGORITHMS_FIGURES_H
#define ALGORITHMS_FIGURES_H

#include "topology/locality.h"

typedef enum node_figure {
    /* Seconds from a signal until a waiting rank goes on: one figure for each distance. */
    FIGURE_LATENCY,
    /* Bytes a second that one rank copies out of another's cache: one figure for each distance. */
    FIGURE_BANDWIDTH = FIGURE_LATENCY + DISTANCES,
    /* Bytes a second that ranks share: out of a cache, out of a package, and a package's memory. */
    FIGURE_CACHE_LINK = FIGURE_BANDWIDTH + DISTANCES,
    FIGURE_PACKAGE_LINK,
    FIGURE_MEMORY,
    FIGURE_SINGLE_COPY_LATENCY,
    FIGURE_SINGLE_COPY_BANDWIDTH,
    FIGURE_MESSAGE, /* the seconds that a message takes beyond a signal */
    FIGURE_TURN,    /* the seconds for a crowded core to pass from one rank to the next */
    NODE_FIGURES
} node_figure;

typedef struct node_figures {
    double of[NODE_FIGURES];
} node_figures;

typedef enum price_part {
    PRICE_HANDOVERS,
    PRICE_COPIES, /* and reductions */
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

#endif
