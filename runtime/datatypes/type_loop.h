/* Describes where a datatype's bytes lie in memory, as strided loops and lists. mpi/datatypes/
 * builds such descriptions, and type_map.h copies by them. A "run" is a contiguous range of bytes;
 * building simplifies, so bytes that lie end to end and in order always come out as one run. Lists
 * are immutable and have atomic reference counts, so threads may share them, and a description does
 * not grow with counts or by being used twice. */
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
    size_t block;    /* the data bytes in each block */
    type_list *body; /* the layout of each block; NULL if a block is one run */
    /* Building ran out of memory. The loop is empty, and anything built from it has failed too. */
    bool failed;
} type_loop;

/* A list of either runs or loops, in the order of their packed bytes. */
struct type_list {
    atomic_size_t references;
    size_t length;
    const ptrdiff_t *offsets; /* where each run starts; NULL in a list of loops */
    const type_loop *loops;   /* NULL in a list of runs */
    /* The packed bytes before each entry, and then the total. NULL if all entries are runs of
     * `run_bytes`. */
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

/* Returns a copy of the loop that has its own reference to the body. */
static inline type_loop type_loop_share(const type_loop *loop)
{
    if (loop->body)
        atomic_fetch_add_explicit(&loop->body->references, 1, memory_order_relaxed);
    return *loop;
}

void type_loop_release(const type_loop *loop);
/* Returns `count` copies of the loop, `stride` apart. Takes over the caller's reference. */
type_loop type_loop_repeat(type_loop loop, size_t count, ptrdiff_t stride);

/* Concatenates loops. It starts zeroed, and type_builder_finish must be called to free its
 * memory. */
typedef struct type_builder {
    struct type_run *runs; /* the runs added since the last entry of `loops` */
    type_loop *loops;
    size_t run_count, run_room, loop_count, loop_room;
    bool failed;
} type_builder;

/* Adds the loop, moved by `offset`. The caller keeps its reference. */
void type_builder_add(type_builder *builder, const type_loop *loop, ptrdiff_t offset);
type_loop type_builder_finish(type_builder *builder);

#endif
