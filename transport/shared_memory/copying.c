#include "transport/shared_memory/copying.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef enum way { BY_STRING, BY_VECTORS, BY_STREAMING } way;

#ifdef __x86_64__
/* The streaming loop prefetches, because the processor's own prefetcher stops at each page's
 * end. */
enum { VECTORS_AT_ONCE = 4, PREFETCH_BYTES = 1024 };

/* Returns the number of bytes copied. The caller copies the rest. */
__attribute__((target("avx2"))) static size_t copy_vectors(char *out, const char *in, size_t bytes,
                                                           bool streams)
{
    const size_t stride = VECTORS_AT_ONCE * sizeof(__m256i);
    size_t done = smaller(bytes, -(uintptr_t)out % CACHE_LINE);
    memcpy(out, in, done);
    for (; done + stride <= bytes; done += stride) {
        __m256i held[VECTORS_AT_ONCE], *to = (__m256i *)(out + done);
#pragma GCC unroll 4
        for (int i = 0; i < VECTORS_AT_ONCE; i++)
            held[i] = _mm256_loadu_si256((const __m256i *)(in + done) + i);
        if (streams && done + stride + PREFETCH_BYTES <= bytes)
            for (size_t line = 0; line < stride; line += CACHE_LINE)
                __builtin_prefetch(in + done + PREFETCH_BYTES + line);
#pragma GCC unroll 4
        for (int i = 0; i < VECTORS_AT_ONCE; i++)
            if (streams)
                _mm256_stream_si256(to + i, held[i]);
            else
                _mm256_store_si256(to + i, held[i]);
    }
    if (streams)
        _mm_sfence();
    return done;
}

/* Zen 3's string instruction is ten times slower where the destination lies just past the source
 * within their pages. */
static bool upsets_string(const void *to, const void *from)
{
    return ((uintptr_t)to - (uintptr_t)from - 1) % 4096 < CACHE_LINE;
}
#endif

static void copy_by(way taken, void *to, const void *from, size_t bytes)
{
    size_t done = 0;
#ifdef __x86_64__
    if (taken == BY_STRING && !upsets_string(to, from)) {
        __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
        return;
    }
    if (__builtin_cpu_supports("avx2"))
        done = copy_vectors(to, from, bytes, taken == BY_STREAMING);
#else
    (void)taken;
#endif
    memcpy((char *)to + done, (const char *)from + done, bytes - done);
}

void copy_cached(void *to, const void *from, size_t bytes)
{
    copy_by(BY_VECTORS, to, from, bytes);
}

void copy_streaming(void *to, const void *from, size_t bytes)
{
    copy_by(BY_STREAMING, to, from, bytes);
}

void copy_by_string(void *to, const void *from, size_t bytes)
{
    copy_by(BY_STRING, to, from, bytes);
}
