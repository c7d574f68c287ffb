/* What an algorithm that only sends messages costs on one node, from its declared cost. */
#ifndef TUNING_MESSAGE_PRICE_H
#define TUNING_MESSAGE_PRICE_H

#include "algorithms/pricing.h"

/* Ranks that use a link without regard for each other get in each other's way. */
#define CONTENTION 1.25

/* The same for all such algorithms, so a decision works it out once. */
typedef struct message_prices {
    pricing node;
    peer_mix near, each_level, anywhere;
} message_prices;

message_prices message_prices_of(const workload *work, const node_figures *figures);
node_price message_price(const message_prices *prices, const configuration *how,
                         const workload *work);

#endif
