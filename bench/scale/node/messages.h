/* Messages inside a simulated node, for player.c. They move as in UCX's sysv transport: the sender
 * copies the data into shared memory and the receiver copies it out, in fragments. A long message
 * waits for its receive first. */
#ifndef BENCH_SCALE_NODE_MESSAGES_H
#define BENCH_SCALE_NODE_MESSAGES_H

#include "algorithms/plan/plan.h"
#include "memory.h"
#include "schedule.h"

typedef struct message message;

typedef struct message_queue {
    message *first, *last;
} message_queue;

typedef struct post_office {
    memory_system *memory;
    schedule *ranks;
    int unfinished[MOST_CORES][LANES][LANE_BATCHES]; /* counts of sends and receives */
    message_queue copies[MOST_CORES]; /* the copies that each rank makes when it next waits */
    /* The messages of which only one end has started, by receiver, sender and lane. */
    message_queue unmatched[MOST_CORES][MOST_CORES][LANES];
    struct message_batch *batches;
    message *spare;
} post_office;

/* Sending and receiving start at the rank's clock, and advance it. */
void message_send(post_office *post, int rank, int lane, const step *send);
void message_receive(post_office *post, int rank, int lane, const step *receive);
/* Makes one of the rank's copies. Returns false if it has none to make. */
bool messages_progress(post_office *post, int rank);
void messages_free(post_office *post);

#endif
