/* Makes SimGrid charge the cores at both ends of a message for handling it. simulation.c calls
 * this; the implementation is in C++, for SimGrid's interface. */
#ifndef BENCH_SCALE_MESSAGE_COSTS_H
#define BENCH_SCALE_MESSAGE_COSTS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The seconds are for messages between nodes. A message inside a node costs its sender 0.2 us.
 * Where empty messages stand for signals in shared memory, they cost nothing: a rank writes one
 * line for all readers. */
void charge_for_messages(double send_seconds, double receive_seconds, bool empty_ones_are_signals);

#ifdef __cplusplus
}
#endif

#endif
