/* The prices of the steps that node.h, combine.h and direct_exchange.h write. A two_level file adds
 * them up in the order in which its builder calls those. */
#ifndef ALGORITHMS_NODE_PRICES_H
#define ALGORITHMS_NODE_PRICES_H

#include "algorithms/node/levels.h"
#include "algorithms/pricing.h"

/* What `node` is to a builder. */
typedef struct priced_node {
    pricing sum;
    const workload *work;
    levels levels;
    bool alone;
    double size, leaders;
    double bytes; /* of the vector, or a block, in one pass */
    double passes;
} priced_node;

/* Has `describe` add one pass, unless the configuration exchanges directly. */
node_price price_segments(const workload *work, const configuration *how,
                          const node_figures *figures, void (*describe)(priced_node *here));
node_price price_direct_exchange(const workload *work, const configuration *how,
                                 const node_figures *figures);

typedef enum tree_load { TREE_REDUCES, TREE_GATHERS } tree_load;

/* All post so many bytes, and leaders take them from their subgroups, tier by tier. */
void price_fan_in(priced_node *here, double bytes, tree_load load);
/* With `one_way`, a tier goes on to the next pass while the one below it works. */
void price_bcast(priced_node *here, double bytes, bool one_way);
void price_sync(priced_node *here);
void price_tell_leaders(priced_node *here);
void price_hear_leaders(priced_node *here);
void price_reduce_slices(priced_node *here, double bytes);
void price_collect_slices(priced_node *here, double bytes, bool root_only);
/* The totals of a scan go up the tree, and each rank reads those before it. */
void price_scan_by_tree(priced_node *here);
/* Each rank adds its input to the sum of the rank before it, and copies the result out. */
void price_chain(priced_node *here);

#endif
