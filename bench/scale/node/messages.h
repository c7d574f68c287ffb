/* Messages inside a simulated node, as UCX's sysv transport moves them: the sender copies the data
 * into shared memory and the receiver copies it out, in fragments. A long message waits for its
 * receive first. */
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
    int unfinished[MOST_CORES][LANES][LANE_BATCHES]; /* sends and receives */
    message_queue copies[MOST_CORES];                /* that a rank makes when it next waits */
    /* By receiver, sender and lane: those of which only one end has started. */
    message_queue unmatched[MOST_CORES][MOST_CORES][LANES];
    struct message_batch *batches;
    message *spare;
} post_office;

/* These act at the rank's clock, and move it on. */
void message_send(post_office *post, int rank, int lane, const step *send);
void message_receive(post_office *post, int rank, int lane, const step *receive);
/* Makes one of the rank's copies. Returns false if it has none to make. */
bool messages_progress(post_office *post, int rank);
void messages_free(post_office *post);

#endif
