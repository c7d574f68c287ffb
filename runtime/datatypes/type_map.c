#include "runtime/datatypes/type_map.h"

#include "runtime/datatypes/block_copy.h"
#include "runtime/datatypes/type_walk.h"

#include <stdlib.h>

struct type_map {
    atomic_size_t references;
    size_t bytes;               /* the data bytes of one element */
    const block_copier *copier; /* set if one strided copy moves an element */
    type_loop element;
    type_loop stream; /* an endless loop over elements; it owns no reference */
    /* The body of `stream` where that must wrap the element's loop. Keeping it here saves an
     * allocation. */
    type_list wrapper;
    size_t wrapper_starts[2];
};

const type_map *type_map_make(const type_loop *element, ptrdiff_t extent)
{
    type_map *type = malloc(sizeof *type);
    if (!type)
        return NULL;
    atomic_init(&type->references, 1);
    type->bytes = type_loop_bytes(element);
    type->copier = element->body ? NULL : block_copier_for(element->block);
    type->stream = type->element = type_loop_share(element);
    if (element->count == 1) {
        type->stream.stride = extent;
    } else if (element->count * (size_t)element->stride != (size_t)extent) {
        type->wrapper_starts[0] = 0;
        type->wrapper_starts[1] = type->bytes;
        type->wrapper =
            (type_list){.length = 1, .loops = &type->element, .starts = type->wrapper_starts};
        type->stream = (type_loop){.stride = extent, .block = type->bytes, .body = &type->wrapper};
    }
    type->stream.count = SIZE_MAX;
    return type;
}

#define PAIR_MAP(Value, list)                                                                      \
    {                                                                                              \
        .references = 1, .bytes = sizeof(Value) + sizeof(int),                                     \
        .element = {0, 0, 1, sizeof(Value) + sizeof(int), list},                                   \
        .stream = {0, sizeof(struct {                                                              \
                       Value value;                                                                \
                       int index;                                                                  \
                   }),                                                                             \
                   SIZE_MAX, sizeof(Value) + sizeof(int), list},                                   \
    }

const type_map *type_map_of_pair(coll_type packed)
{
    static const ptrdiff_t offsets[] = {0, _Alignof(int)};
    static const size_t starts[] = {0, sizeof(int16_t), sizeof(int16_t) + sizeof(int)};
    static type_list fields = {.references = 1, .length = 2, .offsets = offsets, .starts = starts};
    static type_map of_int16 = PAIR_MAP(int16_t, &fields), of_int64 = PAIR_MAP(int64_t, NULL),
                    of_double = PAIR_MAP(double, NULL),
                    of_long_double = PAIR_MAP(long double, NULL);
    return packed == TYPE_PACKED_INT16_PAIR         ? &of_int16
           : packed == TYPE_PACKED_INT64_PAIR       ? &of_int64
           : packed == TYPE_PACKED_DOUBLE_PAIR      ? &of_double
           : packed == TYPE_PACKED_LONG_DOUBLE_PAIR ? &of_long_double
                                                    : NULL;
}

const type_loop *type_map_element(const type_map *type)
{
    return &type->element;
}

void type_map_hold(const type_map *type)
{
    if (type)
        atomic_fetch_add_explicit(&((type_map *)type)->references, 1, memory_order_relaxed);
}

void type_map_release(const type_map *type)
{
    type_map *own = (type_map *)type;
    if (own && atomic_fetch_sub_explicit(&own->references, 1, memory_order_acq_rel) == 1) {
        type_loop_release(&own->element);
        free(own);
    }
}

/* A stretch within the first element needs no loop over elements. */
static const type_loop *loop_for(const type_map *type, size_t offset, size_t bytes)
{
    return offset + bytes <= type->bytes ? &type->element : &type->stream;
}

static ALWAYS_INLINE void pack(const type_map *type, uintptr_t base, size_t offset, size_t bytes,
                               uintptr_t packed)
{
    const type_loop *one = &type->element;
    if (offset == 0 && bytes == type->bytes && type->copier)
        type->copier->strided(packed, (ptrdiff_t)one->block, base + one->offset, one->stride,
                              one->count, one->block);
    else if (bytes)
        type_walk_pack(loop_for(type, offset, bytes), base, offset, bytes, packed);
}

static ALWAYS_INLINE void unpack(const type_map *type, uintptr_t base, size_t offset, size_t bytes,
                                 uintptr_t packed)
{
    const type_loop *one = &type->element;
    if (offset == 0 && bytes == type->bytes && type->copier)
        type->copier->strided(base + one->offset, one->stride, packed, (ptrdiff_t)one->block,
                              one->count, one->block);
    else if (bytes)
        type_walk_unpack(loop_for(type, offset, bytes), base, offset, bytes, packed);
}

void type_map_pack(const type_map *type, const void *elements, size_t offset, size_t bytes,
                   void *packed)
{
    pack(type, (uintptr_t)elements, offset, bytes, (uintptr_t)packed);
}

void type_map_unpack(const type_map *type, void *elements, size_t offset, size_t bytes,
                     const void *packed)
{
    unpack(type, (uintptr_t)elements, offset, bytes, (uintptr_t)packed);
}

/* A direct copy of fewer bytes saves less than finding its two ends costs. */
enum { LEAST_DIRECT_BYTES = 512 };

/* Copies some of the bytes without an intermediate buffer, and returns how many. Returns 0 if the
 * runs at these offsets are too short for that. */
static size_t copy_directly(const type_map *to_type, uintptr_t to, size_t to_offset,
                            const type_map *from_type, uintptr_t from, size_t from_offset,
                            size_t bytes)
{
    type_position target = type_walk_seek(&to_type->stream, to, to_offset);
    type_position source = type_walk_seek(&from_type->stream, from, from_offset);
    size_t run = source.run_bytes;
    if (target.run_bytes == run && target.left == source.left) {
        size_t count = smaller(smaller(target.runs, source.runs), bytes / run);
        if (count * run >= LEAST_DIRECT_BYTES && source.left < run) {
            copy_bytes(target.address, source.address, source.left);
            return source.left;
        }
        if (count * run >= LEAST_DIRECT_BYTES) {
            block_copier_for(run)->strided(target.address, target.stride, source.address,
                                           source.stride, count, run);
            return count * run;
        }
    }
    /* A long run in one layout can serve as the packed buffer for the other. */
    if (larger(target.run_bytes, run) < LEAST_DIRECT_BYTES)
        return 0;
    bytes = smaller(bytes, larger(target.left, source.left));
    if (target.left >= bytes && source.left >= bytes)
        copy_bytes(target.address, source.address, bytes);
    else if (target.left >= bytes)
        pack(from_type, from, from_offset, bytes, target.address);
    else
        unpack(to_type, to, to_offset, bytes, source.address);
    return bytes;
}

static NEVER_INLINE void copy_between_maps(const type_map *to_type, uintptr_t to, size_t to_offset,
                                           const type_map *from_type, uintptr_t from,
                                           size_t from_offset, size_t bytes)
{
    _Alignas(CACHE_LINE) char buffer[4 * KIB];
    for (size_t done; bytes; to_offset += done, from_offset += done, bytes -= done) {
        done = bytes < LEAST_DIRECT_BYTES
                   ? 0
                   : copy_directly(to_type, to, to_offset, from_type, from, from_offset, bytes);
        if (!done) {
            done = smaller(bytes, sizeof buffer);
            pack(from_type, from, from_offset, done, (uintptr_t)buffer);
            unpack(to_type, to, to_offset, done, (uintptr_t)buffer);
        }
    }
}

void type_map_copy(const type_map *to_type, void *to, size_t to_offset, const type_map *from_type,
                   const void *from, size_t from_offset, size_t bytes)
{
    uintptr_t target = (uintptr_t)to, source = (uintptr_t)from;
    if (to_type && from_type)
        copy_between_maps(to_type, target, to_offset, from_type, source, from_offset, bytes);
    else if (to_type)
        unpack(to_type, target, to_offset, bytes, source + from_offset);
    else if (from_type)
        pack(from_type, source, from_offset, bytes, target + to_offset);
    else if (bytes)
        copy_bytes(target + to_offset, source + from_offset, bytes);
}
