/* The exact sum. An accumulator is one fixed-point number, wide enough for any sum of products of
 * doubles. Each word holds a digit of 32 bits and has room for carries, so that accumulators add as
 * vectors of integers, in any order, in an ordinary allreduce.
 *
 * Adding each value to the digits would be slow. So a block of values is first condensed into a few
 * integers, by the error-free extraction of Rump, Ogita and Oishi, which vectorises. */
#include "runtime/kernels/exact_kernels.h"
#include "runtime/kernels/kernels.h"
#include "runtime/state/team_failure.h"
#include "support/system/float_mode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Digit 0 counts units of 2^LOWEST_EXPONENT, the square of the smallest double. The words after the
 * digits say which special summands there have been. */
enum { LOWEST_EXPONENT = -2148, DIGIT_BITS = 32, DIGITS = 135 };
enum { HAS_NAN = DIGITS, HAS_INFINITY, HAS_MINUS_INFINITY, HAS_MINUS_ZERO, HAS_OTHER_FINITE };
_Static_assert(HAS_OTHER_FINITE + 1 == COLL_EXACT_WORDS, "the public size");

/* Values that are left after MOST_EXTRACTIONS differ too widely in size for another extraction to
 * pay, and are added one by one. */
enum { MOST_EXTRACTIONS = 4, BLOCKS_BETWEEN_CARRIES = 1 << 16 };

static exact_kernels *loops = &exact_kernels_portable;

#ifdef __x86_64__
__attribute__((constructor)) static void choose_loops(void)
{
    kernel_set *sets[MOST_KERNEL_SETS];
    kernel_set *best = sets[kernel_sets(sets) - 1];
    loops = best == &kernels_avx512 ? &exact_kernels_avx512
            : best == &kernels_avx2 ? &exact_kernels_avx2
                                    : loops;
}
#endif

/* Adds integer * 2^exponent. */
static void add_scaled(coll_exact *total, int64_t integer, int exponent)
{
    unsigned position = (unsigned)(exponent - LOWEST_EXPONENT);
    __int128_t shifted = (__int128_t)integer * (INT64_C(1) << position % DIGIT_BITS);
    int64_t *digits = total->words + position / DIGIT_BITS;
    digits[0] += (uint32_t)shifted;
    digits[1] += (uint32_t)(shifted >> DIGIT_BITS);
    digits[2] += (int64_t)(shifted >> 2 * DIGIT_BITS);
}

/* Propagates the carries. Afterwards each digit is below 2^32, and only the highest may be
 * negative. */
static void carry(int64_t *digits)
{
    for (int i = 0; i < DIGITS - 1; i++) {
        digits[i + 1] += digits[i] >> DIGIT_BITS;
        digits[i] &= UINT32_MAX;
    }
}

/* Splits a finite value, so that it equals the result * 2^exponent. */
static int64_t significand_of(double value, int *exponent)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    int64_t size = (int64_t)(bits & ((UINT64_C(1) << 52) - 1)) | (int64_t)(biased > 0) << 52;
    *exponent = more(biased, 1) - 1075;
    return bits >> 63 ? -size : size;
}

static void add_product(coll_exact *total, double value, double factor)
{
    if (!isfinite(value) || !isfinite(factor) || value == 0 || factor == 0) {
        double product = value * factor;
        total->words[isnan(product)     ? HAS_NAN
                     : product > 0      ? HAS_INFINITY
                     : product < 0      ? HAS_MINUS_INFINITY
                     : signbit(product) ? HAS_MINUS_ZERO
                                        : HAS_OTHER_FINITE] = 1;
        return;
    }
    int exponent, factors_exponent;
    __int128_t product =
        (__int128_t)significand_of(value, &exponent) * significand_of(factor, &factors_exponent);
    add_scaled(total, (int64_t)(product & ((INT64_C(1) << 53) - 1)), exponent + factors_exponent);
    add_scaled(total, (int64_t)(product >> 53), exponent + factors_exponent + 53);
    total->words[HAS_OTHER_FINITE] = 1;
}

/* Adds a block of finite values, whose largest magnitude is `largest`. `rests` has room for a
 * block, and may be `values`. */
static void add_finite(coll_exact *total, const double *values, size_t count, uint64_t largest,
                       double *rests, const double *ahead)
{
    for (int round = 0; round < MOST_EXTRACTIONS; round++) {
        int exponent = (int)(largest >> 52) - 1022; /* all values are below 2^exponent */
        if (exponent > 1020 || exponent < -960)
            break;
        uint64_t pivot_bits = (uint64_t)(exponent + 1 + 1023) << 52 | UINT64_C(1) << 51;
        double pivot;
        memcpy(&pivot, &pivot_bits, sizeof pivot);
        two_levels sums = loops->extract(values, rests, count, pivot, ahead);
        add_scaled(total, sums.high, exponent + 1 - BITS_A_LEVEL);
        add_scaled(total, sums.low, exponent + 1 - 2 * BITS_A_LEVEL);
        if (!sums.has_rest)
            return;
        values = rests;
        largest = loops->largest_magnitude(values, count);
    }
    for (size_t i = 0; largest && i < count; i++) {
        int exponent;
        int64_t integer = significand_of(values[i], &exponent);
        add_scaled(total, integer, exponent);
    }
}

/* Adds one block, and meanwhile prefetches the values from index `ahead` on. */
static void add_block(coll_exact *total, const double *values, const double *factors, size_t count,
                      size_t ahead)
{
    double products[EXACT_BLOCK], errors[EXACT_BLOCK];
    const double *summands = factors ? products : values;
    bool is_plain = !factors || loops->multiply(values, factors, products, errors, count);
    uint64_t largest = loops->largest_magnitude(summands, count);
    if (!is_plain || largest >> 52 == 0x7ff || (!largest && !total->words[HAS_OTHER_FINITE])) {
        for (size_t i = 0; i < count; i++)
            add_product(total, values[i], factors ? factors[i] : 1);
        return;
    }
    total->words[HAS_OTHER_FINITE] = 1;
    add_finite(total, summands, count, largest, products, values + ahead);
    if (factors)
        add_finite(total, errors, count, loops->largest_magnitude(errors, count), errors,
                   factors + ahead);
}

void coll_exact_add(coll_exact *accumulator, const double *values, const double *factors,
                    size_t count)
{
    float_mode programs = float_mode_reset();
    for (size_t done = 0, blocks = 0; done < count; done += EXACT_BLOCK) {
        if (blocks++ % BLOCKS_BETWEEN_CARRIES == 0)
            carry(accumulator->words);
        size_t left = count - done;
        add_block(accumulator, values + done, factors ? factors + done : NULL,
                  smaller(left, EXACT_BLOCK), left >= 2 * (size_t)EXACT_BLOCK ? EXACT_BLOCK : 0);
    }
    carry(accumulator->words);
    float_mode_restore(&programs);
}

static bool bit_at(const int64_t *digits, int position)
{
    return digits[position / DIGIT_BITS] >> position % DIGIT_BITS & 1;
}

/* Rounds the digits to the nearest double, and returns its bits. The digits must have been carried,
 * and must not be negative. */
static uint64_t nearest_bits(const int64_t *digits, int highest_digit)
{
    const int smallest_place = -1074 - LOWEST_EXPONENT;
    const uint64_t infinity = UINT64_C(0x7ff) << 52;
    int top = highest_digit * DIGIT_BITS + 63 - __builtin_clzll((uint64_t)digits[highest_digit]),
        last = more(top - 52, smallest_place);
    if (last - smallest_place >= 0x7fe)
        return infinity;
    uint64_t kept = 0;
    for (int position = top; position >= last; position--)
        kept = kept << 1 | bit_at(digits, position);
    int half = last - 1;
    bool is_above_half = digits[half / DIGIT_BITS] & ((INT64_C(1) << half % DIGIT_BITS) - 1);
    for (int i = 0; i < half / DIGIT_BITS; i++)
        is_above_half |= digits[i] != 0;
    kept += bit_at(digits, half) && (is_above_half || kept & 1);
    /* The leading bit of `kept` adds one to the exponent, as does a carry out of it. */
    return ((uint64_t)(last - smallest_place) << 52) + kept;
}

double coll_exact_round(const coll_exact *accumulator)
{
    coll_exact total = *accumulator;
    int64_t *words = total.words;
    if (words[HAS_NAN] || (words[HAS_INFINITY] && words[HAS_MINUS_INFINITY]))
        return NAN;
    if (words[HAS_INFINITY] || words[HAS_MINUS_INFINITY])
        return words[HAS_INFINITY] ? INFINITY : -INFINITY;
    carry(words);
    bool is_negative = words[DIGITS - 1] < 0;
    for (int i = 0; is_negative && i < DIGITS; i++)
        words[i] = -words[i];
    carry(words);
    int highest = DIGITS - 1;
    while (highest >= 0 && !words[highest])
        highest--;
    if (highest < 0)
        return words[HAS_MINUS_ZERO] && !words[HAS_OTHER_FINITE] ? -0.0 : 0.0;
    uint64_t bits = nearest_bits(words, highest) | (uint64_t)is_negative << 63;
    double rounded;
    memcpy(&rounded, &bits, sizeof rounded);
    return rounded;
}

coll_status coll_exact_sum(coll_team *team, const double *values, const double *factors,
                           size_t count, size_t fields, double *sums)
{
    size_t total_count;
    if (!team)
        return fail(COLL_ERROR_ARGUMENT, "exact_sum: the team is NULL");
    if (__builtin_mul_overflow(count, fields, &total_count) ||
        total_count > PTRDIFF_MAX / sizeof *values)
        return fail(COLL_ERROR_COUNT,
                    "exact_sum: %zu fields of %zu values are more than memory can hold", fields,
                    count);
    if ((total_count && !values) || (fields && !sums))
        return fail(COLL_ERROR_BUFFER, "exact_sum: the values or the sums are NULL");
    coll_exact *totals = calloc(larger(fields, 1), sizeof *totals);
    if (!totals)
        return team_break(team, fail_for_memory());
    for (size_t field = 0; count && field < fields; field++)
        coll_exact_add(&totals[field], values + field * count,
                       factors ? factors + field * count : NULL, count);
    coll_status status = coll_allreduce(team, COLL_IN_PLACE, totals, fields * COLL_EXACT_WORDS,
                                        COLL_INT64, COLL_SUM);
    for (size_t field = 0; status == COLL_OK && field < fields; field++)
        sums[field] = coll_exact_round(&totals[field]);
    free(totals);
    return status;
}
