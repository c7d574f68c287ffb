/* Sums and conversions of halves with x86's F16C instructions, which GCC 12 does not vectorise by
 * itself. kernels.c includes this after the portable kernels, which take each vector's tail. The
 * results have the same bits as theirs. */
#ifndef RUNTIME_KERNELS_HALF_F16C_H
#define RUNTIME_KERNELS_HALF_F16C_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

static inline __m256 load_halves(const void *from, size_t index)
{
    return _mm256_cvtph_ps(_mm_loadu_si128((const void *)((const char *)from + 2 * index)));
}

/* The instruction would keep a NaN's payload, which half_narrow drops. */
static inline void store_halves(void *to, size_t index, __m256 values)
{
    __m128i halves = _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT),
            is_nan = _mm_cmpgt_epi16(_mm_and_si128(halves, _mm_set1_epi16(0x7fff)),
                                     _mm_set1_epi16(0x7c00));
    _mm_storeu_si128((void *)((char *)to + 2 * index),
                     _mm_andnot_si128(_mm_and_si128(is_nan, _mm_set1_epi16(0x01ff)), halves));
}

static void widen_half(void *to, const void *from, size_t count)
{
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps((void *)((char *)to + 4 * i), load_halves(from, i));
    widen_half_by_bits((char *)to + 4 * i, (const char *)from + 2 * i, count - i);
}

static void narrow_half(void *to, const void *from, size_t count)
{
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        store_halves(to, i, _mm256_loadu_ps((const void *)((const char *)from + 4 * i)));
    narrow_half_by_bits((char *)to + 2 * i, (const char *)from + 4 * i, count - i);
}

static void sum_half(void *out, const void *left, const void *right, size_t bytes)
{
    size_t i = 0;
    for (; i + 8 <= bytes / 2; i += 8)
        store_halves(out, i, _mm256_add_ps(load_halves(left, i), load_halves(right, i)));
    sum_half_by_bits((char *)out + 2 * i, (const char *)left + 2 * i, (const char *)right + 2 * i,
                     bytes - 2 * i);
}

#endif
