#include "runtime/datatypes/type_loop.h"

#include <stdlib.h>

typedef struct type_run {
    ptrdiff_t offset;
    size_t bytes;
} type_run;

/* A loop of up to this many runs joins a list as those runs, which may then merge with others. */
enum { MOST_UNROLLED_RUNS = 8 };

static const type_loop failure = {.failed = true};

static void drop(type_list *list, type_list **to_free)
{
    if (list && atomic_fetch_sub_explicit(&list->references, 1, memory_order_acq_rel) == 1) {
        list->next_to_free = *to_free;
        *to_free = list;
    }
}

void type_loop_release(const type_loop *loop)
{
    type_list *to_free = NULL;
    drop(loop->body, &to_free);
    for (type_list *list; (list = to_free); free(list)) {
        to_free = list->next_to_free;
        for (size_t i = 0; list->loops && i < list->length; i++)
            drop(list->loops[i].body, &to_free);
    }
}

/* Allocates a list with room for its arrays right after it. */
static type_list *allocate_list(size_t length, size_t array_bytes)
{
    type_list *list = malloc(sizeof *list + array_bytes);
    if (list)
        *list = (type_list){.references = 1, .length = length};
    return list;
}

/* Takes over the loops' references. */
static type_loop list_of_loops(const type_loop *loops, size_t length)
{
    type_list *list = allocate_list(length, length * sizeof *loops + (length + 1) * sizeof(size_t));
    if (!list) {
        for (size_t i = 0; i < length; i++)
            type_loop_release(&loops[i]);
        return failure;
    }
    type_loop *copies = (type_loop *)(list + 1);
    size_t *starts = (size_t *)(copies + length);
    starts[0] = 0;
    for (size_t i = 0; i < length; i++) {
        copies[i] = loops[i];
        starts[i + 1] = starts[i] + type_loop_bytes(&loops[i]);
    }
    list->loops = copies;
    list->starts = starts;
    return (type_loop){.count = 1, .block = starts[length], .body = list};
}

static type_loop list_of_runs(const type_run *runs, size_t length)
{
    ptrdiff_t stride = length > 1 ? runs[1].offset - runs[0].offset : 0;
    size_t bytes = runs[0].bytes;
    bool alike = true, regular = true;
    for (size_t i = 1; i < length; i++) {
        alike &= runs[i].bytes == runs[0].bytes;
        regular &= runs[i].offset - runs[i - 1].offset == stride;
        bytes += runs[i].bytes;
    }
    if (alike && regular)
        return (type_loop){runs[0].offset, stride, length, runs[0].bytes};

    type_list *list = allocate_list(length, length * sizeof(ptrdiff_t) +
                                                (alike ? 0 : (length + 1) * sizeof(size_t)));
    if (!list)
        return failure;
    ptrdiff_t *offsets = (ptrdiff_t *)(list + 1);
    for (size_t i = 0; i < length; i++)
        offsets[i] = runs[i].offset;
    list->offsets = offsets;
    if (alike) {
        list->run_bytes = runs[0].bytes;
    } else {
        size_t *starts = (size_t *)(offsets + length);
        starts[0] = 0;
        for (size_t i = 0; i < length; i++)
            starts[i + 1] = starts[i] + runs[i].bytes;
        list->starts = starts;
    }
    return (type_loop){.count = 1, .block = bytes, .body = list};
}

type_loop type_loop_repeat(type_loop loop, size_t count, ptrdiff_t stride)
{
    if (count == 1 || loop.count == 0)
        return loop;
    if (count == 0) {
        type_loop_release(&loop);
        return (type_loop){0};
    }
    if (type_loop_is_run(&loop) && (size_t)stride == loop.block)
        return type_loop_of_run(loop.offset, count * loop.block);
    if (loop.count > 1 && loop.count * (size_t)loop.stride == (size_t)stride) {
        loop.count *= count;
        return loop;
    }
    if (loop.count > 1 && (loop = list_of_loops(&loop, 1)).failed)
        return loop;
    loop.count = count;
    loop.stride = stride;
    return loop;
}

/* Returns the array with room for more entries. If the builder has failed, or fails now, it returns
 * the array unchanged. */
static void *grow(type_builder *builder, void *array, size_t *room, size_t each)
{
    size_t wanted = larger(16, 2 * *room);
    void *grown = builder->failed ? NULL : reallocarray(array, wanted, each);
    if (grown)
        *room = wanted;
    else
        builder->failed = true;
    return grown ? grown : array;
}

static ALWAYS_INLINE void append_run(type_builder *builder, ptrdiff_t offset, size_t bytes)
{
    size_t count = builder->run_count;
    if (count &&
        builder->runs[count - 1].offset + (ptrdiff_t)builder->runs[count - 1].bytes == offset) {
        builder->runs[count - 1].bytes += bytes;
        return;
    }
    if (count == builder->run_room)
        builder->runs = grow(builder, builder->runs, &builder->run_room, sizeof(type_run));
    if (!builder->failed)
        builder->runs[builder->run_count++] = (type_run){offset, bytes};
}

static void append_loop(type_builder *builder, type_loop loop)
{
    builder->failed |= loop.failed;
    if (builder->loop_count == builder->loop_room)
        builder->loops = grow(builder, builder->loops, &builder->loop_room, sizeof loop);
    if (builder->failed)
        type_loop_release(&loop);
    else
        builder->loops[builder->loop_count++] = loop;
}

static void close_runs(type_builder *builder)
{
    if (builder->run_count)
        append_loop(builder, list_of_runs(builder->runs, builder->run_count));
    builder->run_count = 0;
}

static NEVER_INLINE void add_blocks(type_builder *builder, const type_loop *loop, ptrdiff_t offset)
{
    const type_list *body = loop->body;
    builder->failed |= loop->failed;
    if ((body && body->loops) || loop->count * (body ? body->length : 1) > MOST_UNROLLED_RUNS) {
        type_loop moved = type_loop_share(loop);
        moved.offset += offset;
        close_runs(builder);
        append_loop(builder, moved);
        return;
    }
    for (size_t i = 0; i < loop->count; i++) {
        ptrdiff_t block = offset + loop->offset + (ptrdiff_t)i * loop->stride;
        if (!body)
            append_run(builder, block, loop->block);
        for (size_t run = 0; body && run < body->length; run++)
            append_run(builder, block + body->offsets[run],
                       body->starts ? body->starts[run + 1] - body->starts[run] : body->run_bytes);
    }
}

void type_builder_add(type_builder *builder, const type_loop *loop, ptrdiff_t offset)
{
    if (type_loop_is_run(loop))
        append_run(builder, offset + loop->offset, loop->block);
    else
        add_blocks(builder, loop, offset);
}

static bool are_regular(const type_loop *loops, size_t length)
{
    for (size_t i = 1; i < length; i++)
        if (loops[i].body != loops[0].body || loops[i].block != loops[0].block ||
            loops[i].count != loops[0].count || loops[i].stride != loops[0].stride ||
            loops[i].offset - loops[i - 1].offset != loops[1].offset - loops[0].offset)
            return false;
    return true;
}

static type_loop join(type_builder *builder)
{
    if (!builder->loop_count && !builder->failed)
        return builder->run_count ? list_of_runs(builder->runs, builder->run_count)
                                  : (type_loop){0};
    close_runs(builder);
    const type_loop *loops = builder->loops;
    size_t length = builder->loop_count;
    if (!builder->failed && !are_regular(loops, length))
        return list_of_loops(loops, length);
    type_loop all = builder->failed
                        ? failure
                        : type_loop_repeat(type_loop_share(loops), length,
                                           length > 1 ? loops[1].offset - loops[0].offset : 0);
    for (size_t i = 0; i < length; i++)
        type_loop_release(&loops[i]);
    return all;
}

type_loop type_builder_finish(type_builder *builder)
{
    type_loop all = join(builder);
    free(builder->runs);
    free(builder->loops);
    *builder = (type_builder){0};
    return all;
}
