#include "runtime/datatypes/type_walk.h"

#include "runtime/datatypes/block_copy.h"

#include <stdlib.h>

/* Some of the bytes of a loop or a list that lies at `base`, and where they lie packed. */
typedef struct stretch {
    uintptr_t base;
    size_t offset, bytes;
    uintptr_t packed;
} stretch;

typedef struct loop_stretch {
    const type_loop *loop;
    stretch part;
} loop_stretch;

static ALWAYS_INLINE void move_block(uintptr_t address, uintptr_t packed, size_t bytes, bool packs)
{
    copy_block(packs ? packed : address, packs ? address : packed, bytes);
}

/* Moves a partial block at either end of a stretch. Those are too rare to be worth inlining
 * move_block. */
static ALWAYS_INLINE void move_end(uintptr_t address, uintptr_t packed, size_t bytes, bool packs)
{
    copy_bytes(packs ? packed : address, packs ? address : packed, bytes);
}

static ALWAYS_INLINE void move_strided(uintptr_t address, ptrdiff_t stride, uintptr_t packed,
                                       size_t packed_stride, size_t count, size_t bytes, bool packs)
{
    const block_copier *copier = block_copier_for(bytes);
    if (packs)
        copier->strided(packed, (ptrdiff_t)packed_stride, address, stride, count, bytes);
    else
        copier->strided(address, stride, packed, (ptrdiff_t)packed_stride, count, bytes);
}

static size_t start_of(const type_list *list, size_t entry)
{
    return list->starts ? list->starts[entry] : entry * list->run_bytes;
}

static inline size_t entry_at(const type_list *list, size_t offset)
{
    if (!offset)
        return 0;
    if (!list->starts)
        return offset / list->run_bytes;
    size_t low = 0;
    for (size_t length = list->length; length > 1; length -= length / 2)
        if (list->starts[low + length / 2] <= offset)
            low += length / 2;
    return low;
}

/* Moves a stretch of a loop without a body, whose blocks are runs. */
static ALWAYS_INLINE void move_loop_of_runs(const type_loop *loop, stretch part, bool packs)
{
    size_t run = loop->block, skipped = part.offset % run;
    uintptr_t address = part.base + loop->offset + part.offset / run * loop->stride;
    if (skipped) {
        size_t head = smaller(run - skipped, part.bytes);
        move_end(address + skipped, part.packed, head, packs);
        address += loop->stride, part.packed += head, part.bytes -= head;
    }
    size_t count = part.bytes / run, tail = part.bytes % run;
    if (tail)
        move_end(address + count * loop->stride, part.packed + count * run, tail, packs);
    move_strided(address, loop->stride, part.packed, run, count, run, packs);
}

static ALWAYS_INLINE void move_list_of_runs(const type_list *list, stretch part, bool packs)
{
    const ptrdiff_t *offsets = list->offsets;
    size_t entry = entry_at(list, part.offset), skipped = part.offset - start_of(list, entry);
    if (skipped) {
        size_t head = smaller(start_of(list, entry + 1) - part.offset, part.bytes);
        move_end(part.base + offsets[entry++] + skipped, part.packed, head, packs);
        part.packed += head, part.bytes -= head;
    }
    if (list->starts) {
        const size_t *starts = list->starts;
        for (size_t run; part.bytes && (run = starts[entry + 1] - starts[entry]) <= part.bytes;
             entry++, part.packed += run, part.bytes -= run)
            move_block(part.base + offsets[entry], part.packed, run, packs);
    } else {
        size_t run = list->run_bytes, count = part.bytes / run;
        const block_copier *copier = block_copier_for(run);
        (packs ? copier->gather : copier->scatter)(part.packed, part.base, offsets + entry, count,
                                                   run);
        entry += count, part.packed += count * run, part.bytes -= count * run;
    }
    if (part.bytes)
        move_end(part.base + offsets[entry], part.packed, part.bytes, packs);
}

/* Whole blocks are the rows of a table, whose columns are the runs of the body. A column is one
 * strided copy, so going by columns is faster where rows are short, as a struct's are. */
static ALWAYS_INLINE void move_columns(const type_loop *loop, uintptr_t address, uintptr_t packed,
                                       size_t rows, bool packs)
{
    const type_list *body = loop->body;
    const type_loop *row = body->loops;
    /* Take as many rows at a time as stay in the L1 cache from one column to the next. */
    size_t tile = larger(16, 4 * KIB / larger((size_t)labs(loop->stride), loop->block));
    for (size_t count; rows; rows -= count) {
        count = smaller(rows, tile);
        for (size_t i = 0; row && i < row->count; i++)
            move_strided(address + row->offset + i * row->stride, loop->stride,
                         packed + i * row->block, loop->block, count, row->block, packs);
        for (size_t i = 0; !row && i < body->length; i++)
            move_strided(address + body->offsets[i], loop->stride, packed + start_of(body, i),
                         loop->block, count, start_of(body, i + 1) - start_of(body, i), packs);
        address += count * loop->stride, packed += count * loop->block;
    }
}

/* Rows that share their cache lines, as in a transposition, go in tiles, so that a line is used up
 * while it is cached. Within a tile, stores go to adjacent addresses. */
static ALWAYS_INLINE void move_tiles(const type_loop *loop, uintptr_t address, uintptr_t packed,
                                     size_t rows, bool packs)
{
    enum { COLUMNS = 64, ROWS = 16 };
    if (!packs) {
        move_columns(loop, address, packed, rows, packs);
        return;
    }
    const type_loop *row = loop->body->loops;
    for (size_t top = 0; top < rows; top += ROWS)
        for (size_t left = 0; left < row->count; left += COLUMNS)
            for (size_t i = top; i < smaller(top + ROWS, rows); i++)
                move_strided(address + i * loop->stride + row->offset + left * row->stride,
                             row->stride, packed + i * loop->block + left * row->block, row->block,
                             smaller(COLUMNS, row->count - left), row->block, packs);
}

/* Moves whole blocks if the body allows a faster way than one by one, and otherwise returns
 * false. */
static ALWAYS_INLINE bool move_rows(const type_loop *loop, uintptr_t address, uintptr_t packed,
                                    size_t rows, bool packs)
{
    const type_list *body = loop->body;
    const type_loop *row = body->loops;
    if (row ? body->length > 1 || row->body : rows < 4 || body->length > (body->starts ? 64 : 8))
        return false;
    if (!row || (row->count <= 8 && rows > row->count))
        move_columns(loop, address, packed, rows, packs);
    else if (rows >= 4 && row->count >= 128 && (size_t)labs(loop->stride) <= CACHE_LINE / 2 &&
             (size_t)labs(row->stride) >= CACHE_LINE)
        move_tiles(loop, address, packed, rows, packs);
    else
        for (; rows; rows--, address += loop->stride, packed += loop->block)
            move_strided(address + row->offset, row->stride, packed, row->block, row->count,
                         row->block, packs);
    return true;
}

/* An inner loop with more than `half` bytes of the stretch is left in `put_off`. So each level of
 * recursion halves the bytes, which bounds the stack however deep the nesting is. */
static ALWAYS_INLINE void move_list_of_loops(const type_list *list, stretch part, size_t half,
                                             loop_stretch *put_off, bool packs)
{
    for (size_t entry = entry_at(list, part.offset); part.bytes; entry++) {
        const type_loop *loop = &list->loops[entry];
        stretch inner = {part.base, part.offset - list->starts[entry],
                         smaller(list->starts[entry + 1] - part.offset, part.bytes), part.packed};
        if (!loop->body)
            move_loop_of_runs(loop, inner, packs);
        else if (inner.bytes > half)
            *put_off = (loop_stretch){loop, inner};
        else
            (packs ? type_walk_pack : type_walk_unpack)(loop, inner.base, inner.offset, inner.bytes,
                                                        inner.packed);
        part.offset += inner.bytes, part.packed += inner.bytes, part.bytes -= inner.bytes;
    }
}

/* Returns the inner stretch that it has put off, whose loop is NULL if there is none. */
static ALWAYS_INLINE loop_stretch move_loop_of_lists(const type_loop *loop, stretch part,
                                                     bool packs)
{
    loop_stretch put_off = {0};
    size_t half = part.bytes / 2, left = part.bytes;
    stretch block = {part.base + loop->offset + part.offset / loop->block * loop->stride,
                     part.offset % loop->block, 0, part.packed};
    while (left) {
        size_t rows = block.offset ? 0 : left / loop->block;
        if (rows > 1 && move_rows(loop, block.base, block.packed, rows, packs)) {
            block.bytes = rows * loop->block;
        } else {
            rows = 1;
            block.bytes = smaller(loop->block - block.offset, left);
            if (loop->body->offsets)
                move_list_of_runs(loop->body, block, packs);
            else
                move_list_of_loops(loop->body, block, half, &put_off, packs);
        }
        left -= block.bytes;
        block = (stretch){block.base + rows * loop->stride, 0, 0, block.packed + block.bytes};
    }
    return put_off;
}

static ALWAYS_INLINE void move(loop_stretch next, bool packs)
{
    if (!next.loop->body) {
        move_loop_of_runs(next.loop, next.part, packs);
        return;
    }
    while (next.loop)
        next = move_loop_of_lists(next.loop, next.part, packs);
}

void type_walk_pack(const type_loop *loop, uintptr_t base, size_t offset, size_t bytes,
                    uintptr_t packed)
{
    move((loop_stretch){loop, {base, offset, bytes, packed}}, true);
}

void type_walk_unpack(const type_loop *loop, uintptr_t base, size_t offset, size_t bytes,
                      uintptr_t packed)
{
    move((loop_stretch){loop, {base, offset, bytes, packed}}, false);
}

type_position type_walk_seek(const type_loop *loop, uintptr_t base, size_t offset)
{
    for (;;) {
        size_t block = offset / loop->block;
        base += loop->offset + block * loop->stride;
        offset %= loop->block;
        const type_list *body = loop->body;
        if (!body)
            return (type_position){base + offset, loop->block, loop->block - offset,
                                   loop->count - block, loop->stride};
        size_t entry = entry_at(body, offset);
        offset -= start_of(body, entry);
        if (body->offsets) {
            size_t run = start_of(body, entry + 1) - start_of(body, entry);
            return (type_position){base + body->offsets[entry] + offset, run, run - offset, 1, 0};
        }
        loop = &body->loops[entry];
    }
}
