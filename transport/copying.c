#include "transport/copying.h"

#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

/* How often the slower way is tried again. Streaming's cost hardly changes. */
enum { TRY_CACHED_EVERY = 16, TRY_STREAMED_EVERY = 256, FIRST_TRIES = 4 };
/* A copy that was interrupted must not change the choice, so a cost rises only by this much at
 * once. */
#define STEEPEST_RISE 1.3F
/* Streaming costs the reader too, which the writer cannot time. */
#define STREAMING_HANDICAP 2.0F

#ifdef __SSE2__
/* Returns how much it has copied. */
__attribute__((target("avx2"))) static size_t copy_vectors(char *out, const char *in, size_t bytes)
{
    enum { AT_ONCE = 4 };
    size_t done = smaller(bytes, -(uintptr_t)out % CACHE_LINE);
    memcpy(out, in, done);
    for (; done + AT_ONCE * sizeof(__m256i) <= bytes; done += AT_ONCE * sizeof(__m256i)) {
        __m256i held[AT_ONCE];
#pragma GCC unroll 4
        for (int i = 0; i < AT_ONCE; i++)
            held[i] = _mm256_loadu_si256((const __m256i *)(in + done) + i);
#pragma GCC unroll 4
        for (int i = 0; i < AT_ONCE; i++)
            _mm256_store_si256((__m256i *)(out + done) + i, held[i]);
    }
    return done;
}
#endif

void copy_cached(void *to, const void *from, size_t bytes)
{
    size_t done = 0;
#ifdef __SSE2__
    if (__builtin_cpu_supports("avx2"))
        done = copy_vectors(to, from, bytes);
#endif
    memcpy((char *)to + done, (const char *)from + done, bytes - done);
}

void copy_streaming(void *to, const void *from, size_t bytes)
{
    char *out = to;
    const char *in = from;
    size_t done = 0;
#ifdef __SSE2__
    done = smaller(bytes, -(uintptr_t)out % CACHE_LINE);
    memcpy(out, in, done);
    for (; done + CACHE_LINE <= bytes; done += CACHE_LINE) {
#pragma GCC unroll 4
        for (size_t i = done; i < done + CACHE_LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(out + i), _mm_loadu_si128((const __m128i *)(in + i)));
    }
    _mm_sfence();
#endif
    memcpy(out + done, in + done, bytes - done);
}

void copy_into_slot(slot_writer *writer, void *to, const void *from, size_t bytes)
{
    unsigned turn = ++writer->copies;
    bool streams = turn <= FIRST_TRIES ? turn % 2 == 0
                   : writer->streamed * STREAMING_HANDICAP < writer->cached
                       ? turn % TRY_CACHED_EVERY != 0
                       : turn % TRY_STREAMED_EVERY == 0;
    double start = seconds_now();
    if (streams)
        copy_streaming(to, from, bytes);
    else
        copy_cached(to, from, bytes);
    float took = (float)((seconds_now() - start) / (double)bytes),
          *cost = streams ? &writer->streamed : &writer->cached;
    *cost = *cost > 0 && took > *cost * STEEPEST_RISE ? *cost * STEEPEST_RISE : took;
}
