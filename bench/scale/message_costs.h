/* What a message costs the cores at its two ends, in the simulation. */
#ifndef BENCH_SCALE_MESSAGE_COSTS_H
#define BENCH_SCALE_MESSAGE_COSTS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The seconds are for messages between nodes. One inside a node costs its sender 0.2 us. Where
 * empty ones stand for signals in shared memory, they cost nothing: a rank writes one line for all
 * readers. */
void charge_for_messages(double send_seconds, double receive_seconds, bool empty_ones_are_signals);

#ifdef __cplusplus
}
#endif

#endif
