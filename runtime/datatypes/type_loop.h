/* Where a sequence of bytes lies in memory, as strided loops and lists, and how to build that.
 *
 * Building simplifies, so bytes that lie end to end and in order always come out as one run. Lists
 * are immutable and shared, so a description never grows with counts or by being used twice. */
#ifndef RUNTIME_DATATYPES_TYPE_LOOP_H
#define RUNTIME_DATATYPES_TYPE_LOOP_H

#include "support/basics.h"

#include <stdatomic.h>

typedef struct type_list type_list;

/* `count` blocks, `stride` apart, from `offset` on. It owns a reference to its body. All zeros is
 * the empty loop; any other has no empty part. */
typedef struct type_loop {
    ptrdiff_t offset, stride;
    size_t count;
    size_t block;    /* bytes of data in each */
    type_list *body; /* where they lie; NULL if end to end, which is called a run */
    bool failed;     /* memory ran out. It is empty, and what is built from it has failed too */
} type_loop;

/* Runs or loops, in the order of their bytes. */
struct type_list {
    atomic_size_t references;
    size_t length;
    const ptrdiff_t *offsets; /* of runs; or NULL */
    const type_loop *loops;   /* or NULL */
    /* The bytes before each entry, and the total. NULL if all are runs of `run_bytes`. */
    const size_t *starts;
    size_t run_bytes;
    type_list *next_to_free;
};

static inline type_loop type_loop_of_run(ptrdiff_t offset, size_t bytes)
{
    return bytes ? (type_loop){.offset = offset, .count = 1, .block = bytes} : (type_loop){0};
}

static inline bool type_loop_is_run(const type_loop *loop)
{
    return loop->count == 1 && !loop->body;
}

static inline size_t type_loop_bytes(const type_loop *loop)
{
    return loop->count * loop->block;
}

/* A copy with a reference of its own. */
static inline type_loop type_loop_share(const type_loop *loop)
{
    if (loop->body)
        atomic_fetch_add_explicit(&loop->body->references, 1, memory_order_relaxed);
    return *loop;
}

void type_loop_release(const type_loop *loop);
/* Takes over the loop's reference. */
type_loop type_loop_repeat(type_loop loop, size_t count, ptrdiff_t stride);

/* Joins loops one after the other. Starts zeroed, and must be finished. */
typedef struct type_builder {
    struct type_run *runs; /* those since the last of the loops */
    type_loop *loops;
    size_t run_count, run_room, loop_count, loop_room;
    bool failed;
} type_builder;

/* Adds the loop, moved by `offset`. The caller keeps its reference. */
void type_builder_add(type_builder *builder, const type_loop *loop, ptrdiff_t offset);
type_loop type_builder_finish(type_builder *builder);

#endif
