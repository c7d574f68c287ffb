/* Plain loops for the compiler to vectorise. KERNEL_SET names this copy's table. */
#include "runtime/kernels/kernels.h"

#include "runtime/kernels/short_floats.h"

#include <float.h>

#ifdef __clang__
#define INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#define UNFUSED
#else
#define INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
/* GCC 12 vectorises a complex product into a fused multiply-add, even with -ffp-contract=off. */
#define UNFUSED __attribute__((optimize("no-tree-vectorize", "fp-contract=off")))
#endif

/* `result` is an expression in a and b. Buffers may have any alignment. */
#define KERNEL(name, type, result)                                                                 \
    static void name(void *out, const void *left, const void *right, size_t bytes)                 \
    {                                                                                              \
        typedef type element;                                                                      \
        typedef struct __attribute__((packed, may_alias)) {                                        \
            element value;                                                                         \
        } stored;                                                                                  \
        INDEPENDENT_ITERATIONS                                                                     \
        for (size_t i = 0; i < bytes / sizeof(element); i++) {                                     \
            element a = ((const stored *)left)[i].value, b = ((const stored *)right)[i].value;     \
            ((stored *)out)[i].value = (result);                                                   \
        }                                                                                          \
    }

#define SUM_OF_FOUR(name, type)                                                                    \
    static void sum_of_four_##name(void *out, const char *const in[4], size_t bytes)               \
    {                                                                                              \
        typedef struct __attribute__((packed, may_alias)) {                                        \
            type value;                                                                            \
        } stored;                                                                                  \
        const stored *a = (const stored *)in[0], *b = (const stored *)in[1],                       \
                     *c = (const stored *)in[2], *d = (const stored *)in[3];                       \
        INDEPENDENT_ITERATIONS                                                                     \
        for (size_t i = 0; i < bytes / sizeof(type); i++)                                          \
            ((stored *)out)[i].value = (a[i].value + b[i].value) + (c[i].value + d[i].value);      \
    }

/* `result` is an expression in a and ranks. */
#define DIVISION(name, type, result)                                                               \
    static void divide_##name(void *data, size_t bytes, int ranks)                                 \
    {                                                                                              \
        typedef type element;                                                                      \
        struct __attribute__((packed, may_alias)) {                                                \
            element value;                                                                         \
        } *stored = data;                                                                          \
        for (size_t i = 0; i < bytes / sizeof(element); i++) {                                     \
            element a = stored[i].value;                                                           \
            stored[i].value = (element)(result);                                                   \
        }                                                                                          \
    }
#define DIVISIONS(bits)                                                                            \
    DIVISION(int##bits, int##bits##_t, a / ranks)                                                  \
    DIVISION(uint##bits, uint##bits##_t, a / (unsigned)ranks)

#define ORDERED(name, type)                                                                        \
    KERNEL(min_##name, type, b < a ? b : a)                                                        \
    KERNEL(max_##name, type, b > a ? b : a)
#define ARITHMETIC(name, type)                                                                     \
    KERNEL(sum_##name, type, a + b)                                                                \
    KERNEL(prod_##name, type, (a) * (b))
#define COMPLEX(name, type)                                                                        \
    KERNEL(sum_##name, type, a + b)                                                                \
    UNFUSED KERNEL(prod_##name, type, (a) * (b))

/* Unsigned arithmetic gives the bits of signed arithmetic, and may overflow. */
#define INTEGERS(bits, signed_type, type)                                                          \
    ORDERED(int##bits, signed_type)                                                                \
    ORDERED(uint##bits, type)                                                                      \
    KERNEL(sum_##bits, type, (type)(a + b))                                                        \
    KERNEL(prod_##bits, type, (type)(1U * a * b))                                                  \
    KERNEL(land_##bits, type, (type)((a != 0) & (b != 0)))                                         \
    KERNEL(lor_##bits, type, (type)((a != 0) | (b != 0)))                                          \
    KERNEL(lxor_##bits, type, (type)((a != 0) ^ (b != 0)))                                         \
    KERNEL(band_##bits, type, (type)((a) & (b)))                                                   \
    KERNEL(bor_##bits, type, (type)(a | b))                                                        \
    KERNEL(bxor_##bits, type, (type)(a ^ b))

#define MASKS(bits, type)                                                                          \
    KERNEL(land_mask##bits, type, (type)(-((a != 0) & (b != 0))))                                  \
    KERNEL(lor_mask##bits, type, (type)(-((a != 0) | (b != 0))))                                   \
    KERNEL(lxor_mask##bits, type, (type)(-((a != 0) ^ (b != 0))))

#define CONVERSION(name, to_type, from_type, convert)                                              \
    static void name(void *to, const void *from, size_t count)                                     \
    {                                                                                              \
        INDEPENDENT_ITERATIONS                                                                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            from_type value;                                                                       \
            memcpy(&value, (const char *)from + i * sizeof value, sizeof value);                   \
            to_type result = convert(value);                                                       \
            memcpy((char *)to + i * sizeof result, &result, sizeof result);                        \
        }                                                                                          \
    }

#define SHORT_FLOAT_SUM(name, suffix)                                                              \
    CONVERSION(widen_##name##suffix, float, uint16_t, name##_widen)                                \
    CONVERSION(narrow_##name##suffix, uint16_t, float, name##_narrow)                              \
    KERNEL(sum_##name##suffix, uint16_t, name##_narrow(name##_widen(a) + name##_widen(b)))
#define SHORT_FLOAT(name)                                                                          \
    KERNEL(prod_##name, uint16_t, name##_narrow(name##_widen(a) * name##_widen(b)))                \
    KERNEL(min_##name, uint16_t, name##_widen(b) < name##_widen(a) ? b : a)                        \
    KERNEL(max_##name, uint16_t, name##_widen(b) > name##_widen(a) ? b : a)

/* Of equal values, the lower index wins. */
#define PAIR(name, value_type, index_type, ...)                                                    \
    struct __VA_ARGS__ name {                                                                      \
        value_type value;                                                                          \
        index_type index;                                                                          \
    };                                                                                             \
    KERNEL(minloc_##name, struct name,                                                             \
           b.value < a.value || (b.value == a.value && b.index < a.index) ? b : a)                 \
    KERNEL(maxloc_##name, struct name,                                                             \
           b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a)
#define PACKED __attribute__((packed))
#define NATURAL

#if LDBL_MANT_DIG == 113
typedef long double quad;
#else
typedef __float128 quad;
#endif
typedef struct {
    quad real, imaginary;
} quad_complex;

/* clang-format off */
INTEGERS(8, int8_t, uint8_t)
INTEGERS(16, int16_t, uint16_t)
INTEGERS(32, int32_t, uint32_t)
INTEGERS(64, int64_t, uint64_t)
INTEGERS(128, __int128_t, __uint128_t)
MASKS(8, int8_t) MASKS(16, int16_t) MASKS(32, int32_t) MASKS(64, int64_t)
#ifdef __F16C__
SHORT_FLOAT_SUM(half, _by_bits)
#include "runtime/kernels/half_f16c.h"
#else
SHORT_FLOAT_SUM(half, )
#endif
SHORT_FLOAT(half)
SHORT_FLOAT_SUM(bfloat16, ) SHORT_FLOAT(bfloat16)
ARITHMETIC(float, float)             ORDERED(float, float)
ARITHMETIC(double, double)           ORDERED(double, double)
ARITHMETIC(long_double, long double) ORDERED(long_double, long double)
ARITHMETIC(quad, quad)               ORDERED(quad, quad)
COMPLEX(float_complex, float _Complex)
COMPLEX(double_complex, double _Complex)
COMPLEX(long_double_complex, long double _Complex)
KERNEL(sum_quad_complex, quad_complex, ((quad_complex){a.real + b.real, a.imaginary + b.imaginary}))
KERNEL(prod_quad_complex, quad_complex, ((quad_complex){a.real * b.real - a.imaginary * b.imaginary,
                                                        a.real * b.imaginary + a.imaginary * b.real}))
PAIR(int16_pair, int16_t, int32_t, NATURAL)
PAIR(int32_pair, int32_t, int32_t, NATURAL)
PAIR(int64_pair, int64_t, int32_t, NATURAL)
PAIR(float_pair, float, int32_t, NATURAL)
PAIR(double_pair, double, int32_t, NATURAL)
PAIR(long_double_pair, long double, int32_t, NATURAL)
PAIR(packed_int16_pair, int16_t, int32_t, PACKED)
PAIR(packed_int64_pair, int64_t, int32_t, PACKED)
PAIR(packed_double_pair, double, int32_t, PACKED)
PAIR(packed_long_double_pair, long double, int32_t, PACKED)
PAIR(two_floats, float, float, NATURAL)
PAIR(two_doubles, double, double, NATURAL)

DIVISIONS(8) DIVISIONS(16) DIVISIONS(32) DIVISIONS(64)
DIVISION(half, uint16_t, half_narrow(half_widen(a) / (float)ranks))
DIVISION(bfloat16, uint16_t, bfloat16_narrow(bfloat16_widen(a) / (float)ranks))
DIVISION(float, float, a / (float)ranks)
DIVISION(double, double, a / ranks)
DIVISION(long_double, long double, a / ranks)

SUM_OF_FOUR(32, uint32_t) SUM_OF_FOUR(64, uint64_t) SUM_OF_FOUR(float, float) SUM_OF_FOUR(double, double)

#define SUMS(name) [COLL_SUM] = sum_##name, [COLL_PROD] = prod_##name
#define EXTREMES(name) [COLL_MIN] = min_##name, [COLL_MAX] = max_##name
#define LOGIC(bits) [COLL_LAND] = land_##bits, [COLL_LOR] = lor_##bits, [COLL_LXOR] = lxor_##bits
#define BITS(bits) [COLL_BAND] = band_##bits, [COLL_BOR] = bor_##bits, [COLL_BXOR] = bxor_##bits
#define INTEGER_ROW(sign, bits) {SUMS(bits), EXTREMES(sign##bits), LOGIC(bits), BITS(bits)}
#define REAL_ROW(name) {SUMS(name), EXTREMES(name)}
#define PAIR_ROW(name) {[COLL_MINLOC] = minloc_##name, [COLL_MAXLOC] = maxloc_##name}

kernel_set KERNEL_SET = {{
    [COLL_BYTE] = {BITS(8)},                    [COLL_BOOL] = {LOGIC(8)},
    [COLL_INT8] = INTEGER_ROW(int, 8),          [COLL_UINT8] = INTEGER_ROW(uint, 8),
    [COLL_INT16] = INTEGER_ROW(int, 16),        [COLL_UINT16] = INTEGER_ROW(uint, 16),
    [COLL_INT32] = INTEGER_ROW(int, 32),        [COLL_UINT32] = INTEGER_ROW(uint, 32),
    [COLL_INT64] = INTEGER_ROW(int, 64),        [COLL_UINT64] = INTEGER_ROW(uint, 64),
    [TYPE_INT128] = INTEGER_ROW(int, 128),      [TYPE_UINT128] = INTEGER_ROW(uint, 128),
    [TYPE_MASK8] = {LOGIC(mask8)},              [TYPE_MASK16] = {LOGIC(mask16)},
    [TYPE_MASK32] = {LOGIC(mask32)},            [TYPE_MASK64] = {LOGIC(mask64)},
    [COLL_HALF] = REAL_ROW(half),               [COLL_BFLOAT16] = REAL_ROW(bfloat16),
    [COLL_FLOAT] = REAL_ROW(float),             [COLL_DOUBLE] = REAL_ROW(double),
    [COLL_LONG_DOUBLE] = REAL_ROW(long_double), [TYPE_QUAD] = REAL_ROW(quad),
    [COLL_FLOAT_COMPLEX] = {SUMS(float_complex)},
    [COLL_DOUBLE_COMPLEX] = {SUMS(double_complex)},
    [COLL_LONG_DOUBLE_COMPLEX] = {SUMS(long_double_complex)},
    [TYPE_QUAD_COMPLEX] = {SUMS(quad_complex)},
    [COLL_INT16_PAIR] = PAIR_ROW(int16_pair),   [COLL_INT32_PAIR] = PAIR_ROW(int32_pair),
    [COLL_INT64_PAIR] = PAIR_ROW(int64_pair),   [COLL_FLOAT_PAIR] = PAIR_ROW(float_pair),
    [COLL_DOUBLE_PAIR] = PAIR_ROW(double_pair), [COLL_LONG_DOUBLE_PAIR] = PAIR_ROW(long_double_pair),
    [TYPE_TWO_FLOATS] = PAIR_ROW(two_floats),   [TYPE_TWO_DOUBLES] = PAIR_ROW(two_doubles),
    [TYPE_PACKED_INT16_PAIR] = PAIR_ROW(packed_int16_pair),
    [TYPE_PACKED_INT64_PAIR] = PAIR_ROW(packed_int64_pair),
    [TYPE_PACKED_DOUBLE_PAIR] = PAIR_ROW(packed_double_pair),
    [TYPE_PACKED_LONG_DOUBLE_PAIR] = PAIR_ROW(packed_long_double_pair),
}, widen_half, narrow_half, widen_bfloat16, narrow_bfloat16, {
    [COLL_INT32] = sum_of_four_32,    [COLL_UINT32] = sum_of_four_32,
    [COLL_INT64] = sum_of_four_64,    [COLL_UINT64] = sum_of_four_64,
    [COLL_FLOAT] = sum_of_four_float, [COLL_FLOAT_COMPLEX] = sum_of_four_float,
    [COLL_DOUBLE] = sum_of_four_double, [COLL_DOUBLE_COMPLEX] = sum_of_four_double,
}, {
    [COLL_INT8] = divide_int8,     [COLL_UINT8] = divide_uint8,
    [COLL_INT16] = divide_int16,   [COLL_UINT16] = divide_uint16,
    [COLL_INT32] = divide_int32,   [COLL_UINT32] = divide_uint32,
    [COLL_INT64] = divide_int64,   [COLL_UINT64] = divide_uint64,
    [COLL_HALF] = divide_half,     [COLL_BFLOAT16] = divide_bfloat16,
    [COLL_FLOAT] = divide_float,   [COLL_FLOAT_COMPLEX] = divide_float,
    [COLL_DOUBLE] = divide_double, [COLL_DOUBLE_COMPLEX] = divide_double,
    [COLL_LONG_DOUBLE] = divide_long_double, [COLL_LONG_DOUBLE_COMPLEX] = divide_long_double,
}};
/* clang-format on */
