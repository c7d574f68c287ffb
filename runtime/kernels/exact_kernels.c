/* Plain loops for the compiler to vectorise. EXACT_KERNELS names this copy's table. */
#include "runtime/kernels/exact_kernels.h"

#include <string.h>

static inline int64_t bits_of(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline int64_t magnitude_of(double value)
{
    return bits_of(value) & INT64_MAX;
}

static uint64_t largest_magnitude(const double *values, size_t count)
{
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = magnitude_of(values[i]) > largest ? magnitude_of(values[i]) : largest;
    return (uint64_t)largest;
}

/* Adding the pivot rounds a value to the pivot's last place, and leaves that multiple in the low
 * bits of the sum. Both subtractions are exact. */
static two_levels extract(const double *values, double *rests, size_t count, double pivot,
                          const double *ahead)
{
    double low_pivot = pivot * 0x1p-52;
    uint64_t high = 0, low = 0;
    int64_t any_rest = 0;
    for (size_t i = 0; i < count; i += CACHE_LINE / sizeof *ahead)
        __builtin_prefetch(ahead + i);
    for (size_t i = 0; i < count; i++) {
        double upper = values[i] + pivot, middle = values[i] - (upper - pivot);
        double lower = middle + low_pivot, rest = middle - (lower - low_pivot);
        high += (uint64_t)bits_of(upper);
        low += (uint64_t)bits_of(lower);
        any_rest |= bits_of(rest);
        rests[i] = rest;
    }
    return (two_levels){(int64_t)(high - count * (uint64_t)bits_of(pivot)),
                        (int64_t)(low - count * (uint64_t)bits_of(low_pivot)),
                        any_rest & INT64_MAX};
}

static bool multiply(const double *values, const double *factors, double *restrict products,
                     double *restrict errors, size_t count)
{
    int64_t is_doubtful = 0;
    for (size_t i = 0; i < count; i++) {
        double product = values[i] * factors[i];
        products[i] = product;
        errors[i] = __builtin_fma(values[i], factors[i], -product);
        int64_t size = magnitude_of(product);
        is_doubtful |= (int)(size > bits_of(0x1p1000)) |
                       ((size < bits_of(0x1p-960)) & (values[i] != 0) & (factors[i] != 0));
    }
    return !is_doubtful;
}

exact_kernels EXACT_KERNELS = {largest_magnitude, extract, multiply};
