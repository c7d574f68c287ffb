#include "transport/shared_memory/copying.h"

#include <stdatomic.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Odd, so as not to keep step with the laps of a ring. */
enum { FIRST_TRIES = 2 * COPY_WAYS, TIME_EVERY = 3, TIME_SHORT_EVERY = 17 };
/* Trying another way may take one part in so many of the time, however slow that way is. */
#define PATIENCE 64.0F
#define LONGEST_PAUSE 1024.0F
/* A cost is a running mean, in which a copy that was interrupted counts as only so much slower. It
 * forgets quickly: a way's first copies may find the lines at hand, and be five times too fast. */
#define NEWEST_WEIGHT (1.0F / 4)
#define STEEPEST_RISE 8.0F
/* Streaming costs the reader too, which the writer cannot time. */
#define STREAMING_HANDICAP 1.5F

#ifdef __x86_64__
/* The processor's own prefetcher stops at the end of each page. */
enum { VECTORS_AT_ONCE = 4, PREFETCH_BYTES = 1024 };

/* Returns how much it has copied. */
__attribute__((target("avx2"))) static size_t copy_vectors(char *out, const char *in, size_t bytes,
                                                           bool streams)
{
    const size_t turn = VECTORS_AT_ONCE * sizeof(__m256i);
    size_t done = smaller(bytes, -(uintptr_t)out % CACHE_LINE);
    memcpy(out, in, done);
    for (; done + turn <= bytes; done += turn) {
        __m256i held[VECTORS_AT_ONCE], *to = (__m256i *)(out + done);
#pragma GCC unroll 4
        for (int i = 0; i < VECTORS_AT_ONCE; i++)
            held[i] = _mm256_loadu_si256((const __m256i *)(in + done) + i);
        if (streams && done + turn + PREFETCH_BYTES <= bytes)
            for (size_t line = 0; line < turn; line += CACHE_LINE)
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

static void copy_by(copy_way way, void *to, const void *from, size_t bytes)
{
    size_t done = 0;
#ifdef __x86_64__
    if (way == BY_STRING && !upsets_string(to, from)) {
        __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
        return;
    }
    if (__builtin_cpu_supports("avx2"))
        done = copy_vectors(to, from, bytes, way == BY_STREAMING);
#else
    (void)way;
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

static float cost_to_both(const slot_writer *writer, copy_way way)
{
    return writer->costs[way] * (way == BY_STREAMING ? STREAMING_HANDICAP : 1);
}

static void note_cost(slot_writer *writer, copy_way way, float took)
{
    float *cost = &writer->costs[way], ceiling = *cost * STEEPEST_RISE;
    /* The first copies may have met new pages. */
    if (*cost == 0 || (writer->copies <= FIRST_TRIES && took < *cost))
        *cost = took;
    else
        *cost += NEWEST_WEIGHT * ((took < ceiling ? took : ceiling) - *cost);
    for (copy_way other = 0; other < COPY_WAYS; other++)
        if (cost_to_both(writer, other) < cost_to_both(writer, writer->best))
            writer->best = other;
}

static float time_copy(copy_way way, void *to, const void *from, size_t bytes)
{
    double start = seconds_now();
    copy_by(way, to, from, bytes);
    /* The store buffer would hide much of a short copy. */
    atomic_thread_fence(memory_order_seq_cst);
    /* Never 0, however coarse the clock: the program may trap a division by it. */
    return (float)((seconds_now() - start + 1e-9) / (double)bytes);
}

static void try_another_way(slot_writer *writer, void *to, const void *from, size_t bytes)
{
    copy_way way = (writer->best + 1 + writer->tries++ % (COPY_WAYS - 1)) % COPY_WAYS;
    float took = time_copy(way, to, from, bytes);
    float pause = PATIENCE * took / writer->costs[writer->best];
    writer->until_try = (unsigned)(pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE);
    note_cost(writer, way, took);
}

void copy_into_slot(slot_writer *writer, void *to, const void *from, size_t bytes)
{
    uint64_t turn = writer->copies++;
    if (turn < FIRST_TRIES) {
        note_cost(writer, turn % COPY_WAYS, time_copy(turn % COPY_WAYS, to, from, bytes));
        writer->until_try = (unsigned)PATIENCE;
    } else if (writer->until_try-- == 0) {
        try_another_way(writer, to, from, bytes);
    } else if (turn % (bytes < WORTH_STREAMING ? TIME_SHORT_EVERY : TIME_EVERY) == 0) {
        note_cost(writer, writer->best, time_copy(writer->best, to, from, bytes));
    } else {
        copy_by(writer->best, to, from, bytes);
    }
}
