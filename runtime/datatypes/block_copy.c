#include "runtime/datatypes/block_copy.h"

/* Defines a block_copier. COPY moves one block of `bytes` from `from` to `to`. UNROLLED says
 * whether to unroll the strided loop, which pays for short blocks. */
#define COPIER(name, UNROLLED, COPY)                                                               \
    static ALWAYS_INLINE void copy_##name(uintptr_t to, uintptr_t from, size_t bytes)              \
    {                                                                                              \
        (void)bytes;                                                                               \
        COPY;                                                                                      \
    }                                                                                              \
    static void strided_##name(uintptr_t to, ptrdiff_t to_stride, uintptr_t from,                  \
                               ptrdiff_t from_stride, size_t count, size_t bytes)                  \
    {                                                                                              \
        for (; (UNROLLED) && count >= 4; count -= 4) {                                             \
            copy_##name(to, from, bytes);                                                          \
            copy_##name(to + to_stride, from + from_stride, bytes);                                \
            to += 2 * to_stride, from += 2 * from_stride;                                          \
            OPAQUE(to, from);                                                                      \
            copy_##name(to, from, bytes);                                                          \
            copy_##name(to + to_stride, from + from_stride, bytes);                                \
            to += 2 * to_stride, from += 2 * from_stride;                                          \
            OPAQUE(to, from);                                                                      \
        }                                                                                          \
        for (; count; count--, to += to_stride, from += from_stride)                               \
            copy_##name(to, from, bytes);                                                          \
    }                                                                                              \
    static void gather_##name(uintptr_t packed, uintptr_t base, const ptrdiff_t *offsets,          \
                              size_t count, size_t bytes)                                          \
    {                                                                                              \
        _Pragma("GCC unroll 2") for (size_t i = 0; i < count; i++, packed += bytes)                \
            copy_##name(packed, base + offsets[i], bytes);                                         \
    }                                                                                              \
    static void scatter_##name(uintptr_t packed, uintptr_t base, const ptrdiff_t *offsets,         \
                               size_t count, size_t bytes)                                         \
    {                                                                                              \
        _Pragma("GCC unroll 2") for (size_t i = 0; i < count; i++, packed += bytes)                \
            copy_##name(base + offsets[i], packed, bytes);                                         \
    }                                                                                              \
    static const block_copier name = {strided_##name, gather_##name, scatter_##name};

/* Keeps the compiler from giving each unrolled copy its own pointers, whose setup costs a short
 * call more than its copies do. */
#define OPAQUE(to, from) __asm__("" : "+r"(to), "+r"(from))

#define EXACTLY(length) COPIER(exactly_##length, (length) <= 32, copy_bytes(to, from, length))
#define UP_TO(head, tail, most)                                                                    \
    COPIER(up_to_##most, (most) <= 32, copy_ends(to, from, bytes, head, tail))

/* clang-format off */
EXACTLY(1) EXACTLY(2) EXACTLY(3) EXACTLY(4) EXACTLY(8) EXACTLY(12) EXACTLY(16) EXACTLY(20)
EXACTLY(24) EXACTLY(28) EXACTLY(32) EXACTLY(48) EXACTLY(64)
UP_TO(4, 4, 7) UP_TO(8, 8, 15) UP_TO(16, 16, 31) UP_TO(32, 16, 47) UP_TO(48, 16, 63)
UP_TO(64, 16, 80) UP_TO(80, 16, 96) UP_TO(96, 32, 128) UP_TO(128, 32, 160) UP_TO(160, 32, 192)
UP_TO(192, 64, 256)
COPIER(long_blocks, false, copy_bytes(to, from, bytes))

const block_copier *const block_copiers[LONG_BLOCK + 1] = {
    [1] = &exactly_1,   [2] = &exactly_2,   [3] = &exactly_3,   [4] = &exactly_4,
    [8] = &exactly_8,   [12] = &exactly_12, [16] = &exactly_16, [20] = &exactly_20,
    [24] = &exactly_24, [28] = &exactly_28, [32] = &exactly_32, [48] = &exactly_48,
    [64] = &exactly_64,
    [5 ... 7] = &up_to_7,       [9 ... 11] = &up_to_15,     [13 ... 15] = &up_to_15,
    [17 ... 19] = &up_to_31,    [21 ... 23] = &up_to_31,    [25 ... 27] = &up_to_31,
    [29 ... 31] = &up_to_31,    [33 ... 47] = &up_to_47,    [49 ... 63] = &up_to_63,
    [65 ... 80] = &up_to_80,    [81 ... 96] = &up_to_96,    [97 ... 128] = &up_to_128,
    [129 ... 160] = &up_to_160, [161 ... 192] = &up_to_192, [193 ... 256] = &up_to_256,
    [LONG_BLOCK] = &long_blocks};
/* clang-format on */
