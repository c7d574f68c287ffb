#include "runtime/kernels/pairs.h"

#include <string.h>

typedef struct pair_shape {
    size_t value_bytes, padded_index_offset, padded_bytes;
} pair_shape;

static ALWAYS_INLINE char *value_at(pair_array all, size_t i, pair_shape shape)
{
    return all.memory + (all.first + i) * (all.is_padded ? shape.padded_bytes
                                                         : shape.value_bytes + sizeof(int32_t));
}

static ALWAYS_INLINE char *index_at(pair_array all, size_t i, pair_shape shape)
{
    return value_at(all, i, shape) +
           (all.is_padded ? shape.padded_index_offset : shape.value_bytes);
}

/* Of equal values, the lower index wins. */
#define PAIR_KERNEL(name, value_type, beats)                                                       \
    static void name(pair_array out, pair_array left, pair_array right, size_t count)              \
    {                                                                                              \
        struct pair {                                                                              \
            value_type value;                                                                      \
            int32_t index;                                                                         \
        } a, b;                                                                                    \
        const pair_shape shape = {sizeof a.value, offsetof(struct pair, index), sizeof a};         \
        for (size_t i = 0; i < count; i++) {                                                       \
            memcpy(&a.value, value_at(left, i, shape), sizeof a.value);                            \
            memcpy(&a.index, index_at(left, i, shape), sizeof a.index);                            \
            memcpy(&b.value, value_at(right, i, shape), sizeof b.value);                           \
            memcpy(&b.index, index_at(right, i, shape), sizeof b.index);                           \
            bool takes_right = b.value beats a.value || (b.value == a.value && b.index < a.index); \
            memmove(value_at(out, i, shape), value_at(takes_right ? right : left, i, shape),       \
                    sizeof a.value);                                                               \
            memcpy(index_at(out, i, shape), takes_right ? &b.index : &a.index, sizeof a.index);    \
        }                                                                                          \
    }
#define PAIR_KERNELS(name, value_type)                                                             \
    PAIR_KERNEL(minloc_##name, value_type, <)                                                      \
    PAIR_KERNEL(maxloc_##name, value_type, >)

PAIR_KERNELS(int16, int16_t)
PAIR_KERNELS(int64, int64_t)
PAIR_KERNELS(double, double)
PAIR_KERNELS(long_double, long double)

pair_kernel *pair_kernel_for(coll_type type, coll_op op)
{
    static pair_kernel *const kernels[TYPES][2] = {
        [TYPE_PACKED_INT16_PAIR] = {minloc_int16, maxloc_int16},
        [TYPE_PACKED_INT64_PAIR] = {minloc_int64, maxloc_int64},
        [TYPE_PACKED_DOUBLE_PAIR] = {minloc_double, maxloc_double},
        [TYPE_PACKED_LONG_DOUBLE_PAIR] = {minloc_long_double, maxloc_long_double}};
    return op == COLL_MINLOC || op == COLL_MAXLOC ? kernels[type][op == COLL_MAXLOC] : NULL;
}
