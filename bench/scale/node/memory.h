/* Models what it costs a simulated core to touch memory: where the lines are, how far they travel,
 * and how long they queue for the links and memory controllers on the way. player.c and messages.c
 * start a `touch` for each step, add its operands with the touch_* functions, and get its end time
 * from touch_end. */
#ifndef BENCH_SCALE_NODE_MEMORY_H
#define BENCH_SCALE_NODE_MEMORY_H

#include "machines.h"
#include "support/rank_set.h"
#include "topology/layout.h"

/* Cache lines in a row that have the same history. */
typedef struct stretch {
    size_t start, end;
    int writer;
    rank_set holders;           /* the cores that have these lines */
    float arrival[MOST_CACHES]; /* when each cache has them; infinite if no core there has asked */
} stretch;

/* Memory that several ranks use. All zeros is an empty one. */
typedef struct shared_buffer {
    stretch *stretches; /* ascending, with no gaps */
    size_t count, room;
} shared_buffer;

typedef struct core {
    const locality *place;
    int cache;     /* the index of its last-level cache or sub-NUMA cluster */
    double served; /* until when it is busy handing lines to others */
    double spills; /* the share of its private data that its own cache cannot hold */
    double misses; /* the share that the last-level cache cannot hold either */
} core;

/* A link or controller serves one transfer after another. The arrays say until when each is
 * busy. */
typedef struct memory_system {
    const hardware *hardware;
    int domains_per_package;
    core cores[MOST_CORES];
    double into_cache[MOST_CACHES], out_of_cache[MOST_CACHES];
    double into_package[MOST_CACHES], controllers[MOST_CACHES];
} memory_system;

/* One step of one rank, over all its operands. */
typedef struct touch {
    int rank;
    double start;
    double busy;    /* the core's own time, with the machine to itself */
    double queued;  /* when the last link or controller has finished with the step */
    bool has_asked; /* the step has already asked another cache for lines */
} touch;

/* `footprints` has the bytes that each rank uses in a call. Calls repeat, so what fits stays in the
 * caches. */
void memory_open(memory_system *memory, const hardware *figures, const layout *team,
                 const size_t *footprints);
double memory_latency(const memory_system *memory, int rank, int other);

/* Puts all of the buffer's lines back in the owner's last-level cache. */
void buffer_reset(const memory_system *memory, shared_buffer *buffer, int owner);
void buffer_free(shared_buffer *buffer);

/* Charges for data that the core has just used. */
void touch_hot(const memory_system *memory, touch *step, size_t bytes);
/* Charges for the private data of `owner`: the rank itself, or another in a single copy. */
void touch_private(memory_system *memory, touch *step, int owner, size_t bytes);
/* Charges for lines that lie in a rank's cache, and that nobody else reads. */
void touch_cached(memory_system *memory, touch *step, int holder, size_t bytes);
/* Charges for a range of a shared buffer. With `is_private`, the buffer stands for its owner's
 * private data, which may be in memory. */
void touch_shared(memory_system *memory, touch *step, shared_buffer *buffer, size_t offset,
                  size_t bytes, bool writes, bool is_private);
double touch_end(const touch *step);

#endif
