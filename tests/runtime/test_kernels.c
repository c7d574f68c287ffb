/* Every kernel of every instruction set that this processor has, against plain arithmetic. */
#include "harness/random.h"
#include "harness/unit.h"
#include "runtime/kernels/kernels.h"
#include "runtime/kernels/reduction.h"
#include "runtime/kernels/short_floats.h"

#include <complex.h>
#include <math.h>

/* Long enough for the widest vector loop and its tail. */
enum { COUNT = 203, WIDEST = 32 };

static uint64_t seed = 1;
static bool covered[TYPES][OPS];

/* Runs the kernel on odd addresses, into a third buffer and over each operand. */
static void expect_result(coll_type type, coll_op op, const void *left, const void *right,
                          void *result)
{
    kernel_set *sets[MOST_KERNEL_SETS];
    size_t bytes = COUNT * type_bytes(type);
    int set_count = kernel_sets(sets), run = (int)(seed % (3 * (size_t)set_count));
    unsigned char room[3][COUNT * WIDEST + 8];
    memcpy(room[0] + 1, left, bytes);
    memcpy(room[1] + 3, right, bytes);
    unsigned char *out = run % 3 == 0 ? room[0] + 1 : run % 3 == 1 ? room[1] + 3 : room[2];
    sets[run / 3]->of[type][op](out, room[0] + 1, room[1] + 3, bytes);
    memcpy(result, out, bytes);
    covered[type][op] = true;
}

/* `draw` gives a random element, and `holds` relates a, b and their result c. */
#define CHECK(type_id, op, type, draw, holds)                                                      \
    for (int round = 0; round < 40; round++) {                                                     \
        typedef type element;                                                                      \
        element left[COUNT], right[COUNT], result[COUNT];                                          \
        assert_int_equal(sizeof(element), type_bytes(type_id));                                    \
        for (int i = 0; i < COUNT; i++) {                                                          \
            left[i] = (draw);                                                                      \
            right[i] = (draw);                                                                     \
        }                                                                                          \
        expect_result(type_id, op, left, right, result);                                           \
        for (int i = 0; i < COUNT; i++) {                                                          \
            element a = left[i], b = right[i], c = result[i];                                      \
            if (!(holds))                                                                          \
                fail_msg("%s of %s, element %d", op_name(op), type_name(type_id), i);              \
        }                                                                                          \
    }

static __uint128_t any_bits(void)
{
    __uint128_t bits = 0;
    for (int i = 0; i < 3; i++)
        bits = bits << 48 | random_next(&seed);
    return random_below(&seed, 4) ? bits : 0;
}

static int small(void)
{
    return random_below(&seed, 15) - 7;
}

#define CHECK_LOGIC(id, type, draw)                                                                \
    CHECK(id, COLL_LAND, type, draw, c == (a && b))                                                \
    CHECK(id, COLL_LOR, type, draw, c == (a || b))                                                 \
    CHECK(id, COLL_LXOR, type, draw, c == (!a != !b))
#define CHECK_BITS(id, type)                                                                       \
    CHECK(id, COLL_BAND, type, (type)any_bits(), c == (a & b))                                     \
    CHECK(id, COLL_BOR, type, (type)any_bits(), c == (a | b))                                      \
    CHECK(id, COLL_BXOR, type, (type)any_bits(), c == (a ^ b))
#define CHECK_ORDER(id, type, draw)                                                                \
    CHECK(id, COLL_MIN, type, draw, c <= a && c <= b && (c == a || c == b))                        \
    CHECK(id, COLL_MAX, type, draw, c >= a && c >= b && (c == a || c == b))
#define CHECK_INTEGER(id, type)                                                                    \
    CHECK(id, COLL_SUM, type, (type)any_bits(), c == (type)((__uint128_t)a + (__uint128_t)b))      \
    CHECK(id, COLL_PROD, type, (type)any_bits(), c == (type)((__uint128_t)a * (__uint128_t)b))     \
    CHECK_ORDER(id, type, (type)any_bits())                                                        \
    CHECK_LOGIC(id, type, (type)any_bits())                                                        \
    CHECK_BITS(id, type)
#define CHECK_ARITHMETIC(id, type, draw)                                                           \
    CHECK(id, COLL_SUM, type, draw, c == a + b)                                                    \
    CHECK(id, COLL_PROD, type, draw, c == a * b)
#define CHECK_REAL(id, type)                                                                       \
    CHECK_ARITHMETIC(id, type, (type)small() / 4) CHECK_ORDER(id, type, (type)small())
#define CHECK_PAIR(id, value_type, index_type, ...)                                                \
    {                                                                                              \
        typedef struct __VA_ARGS__ {                                                               \
            value_type value;                                                                      \
            index_type index;                                                                      \
        } pair;                                                                                    \
        CHECK(id, COLL_MINLOC, pair, ((pair){(value_type)small(), (index_type)small()}),           \
              (c.value == (a.value < b.value ? a : b).value &&                                     \
               c.index == (a.value == b.value  ? (a.index < b.index ? a : b)                       \
                           : a.value < b.value ? a                                                 \
                                               : b)                                                \
                              .index))                                                             \
        CHECK(id, COLL_MAXLOC, pair, ((pair){(value_type)small(), (index_type)small()}),           \
              (c.value == (a.value > b.value ? a : b).value &&                                     \
               c.index == (a.value == b.value  ? (a.index < b.index ? a : b)                       \
                           : a.value > b.value ? a                                                 \
                                               : b)                                                \
                              .index))                                                             \
    }
#define PACKED __attribute__((packed))
#define NATURAL

#ifdef __x86_64__
typedef __float128 quad;
#else
typedef long double quad;
#endif
typedef struct {
    quad re, im;
} quad_complex;

#define CHECK_MASK(id, type)                                                                       \
    CHECK(id, COLL_LAND, type, (type)(small() % 2), c == (a && b ? -1 : 0))                        \
    CHECK(id, COLL_LOR, type, (type)(small() % 2), c == (a || b ? -1 : 0))                         \
    CHECK(id, COLL_LXOR, type, (type)(small() % 2), c == (!a != !b ? -1 : 0))

/* clang-format off */
TEST(a_masks_true_has_all_bits_set)
{
    CHECK_MASK(TYPE_MASK8, int8_t)   CHECK_MASK(TYPE_MASK16, int16_t)
    CHECK_MASK(TYPE_MASK32, int32_t) CHECK_MASK(TYPE_MASK64, int64_t)
}

TEST(integers_wrap_and_unsigned_ones_compare_as_unsigned)
{
    CHECK_INTEGER(COLL_INT8, int8_t)       CHECK_INTEGER(COLL_UINT8, uint8_t)
    CHECK_INTEGER(COLL_INT16, int16_t)     CHECK_INTEGER(COLL_UINT16, uint16_t)
    CHECK_INTEGER(COLL_INT32, int32_t)     CHECK_INTEGER(COLL_UINT32, uint32_t)
    CHECK_INTEGER(COLL_INT64, int64_t)     CHECK_INTEGER(COLL_UINT64, uint64_t)
    CHECK_INTEGER(TYPE_INT128, __int128_t) CHECK_INTEGER(TYPE_UINT128, __uint128_t)
    CHECK_BITS(COLL_BYTE, uint8_t)         CHECK_LOGIC(COLL_BOOL, bool, small() > 0)
}

TEST(reals_and_complex_numbers_add_and_multiply)
{
    CHECK_REAL(COLL_FLOAT, float)             CHECK_REAL(COLL_DOUBLE, double)
    CHECK_REAL(COLL_LONG_DOUBLE, long double) CHECK_REAL(TYPE_QUAD, quad)
    CHECK_ARITHMETIC(COLL_FLOAT_COMPLEX, float complex, (float)small() + (float)small() * I)
    CHECK_ARITHMETIC(COLL_DOUBLE_COMPLEX, double complex, (float)small() + (float)small() * I)
    CHECK_ARITHMETIC(COLL_LONG_DOUBLE_COMPLEX, long double complex, (float)small() + (float)small() * I)
    CHECK(TYPE_QUAD_COMPLEX, COLL_SUM, quad_complex, ((quad_complex){small(), small()}),
          c.re == a.re + b.re && c.im == a.im + b.im)
    CHECK(TYPE_QUAD_COMPLEX, COLL_PROD, quad_complex, ((quad_complex){small(), small()}),
          c.re == a.re * b.re - a.im * b.im && c.im == a.re * b.im + a.im * b.re)
}

TEST(of_equal_pairs_the_lower_index_wins)
{
    CHECK_PAIR(COLL_INT16_PAIR, int16_t, int32_t, NATURAL)
    CHECK_PAIR(COLL_INT32_PAIR, int32_t, int32_t, NATURAL)
    CHECK_PAIR(COLL_INT64_PAIR, int64_t, int32_t, NATURAL)
    CHECK_PAIR(COLL_FLOAT_PAIR, float, int32_t, NATURAL)
    CHECK_PAIR(COLL_DOUBLE_PAIR, double, int32_t, NATURAL)
    CHECK_PAIR(COLL_LONG_DOUBLE_PAIR, long double, int32_t, NATURAL)
    CHECK_PAIR(TYPE_TWO_FLOATS, float, float, NATURAL)
    CHECK_PAIR(TYPE_TWO_DOUBLES, double, double, NATURAL)
    CHECK_PAIR(TYPE_PACKED_INT16_PAIR, int16_t, int32_t, PACKED)
    CHECK_PAIR(TYPE_PACKED_INT64_PAIR, int64_t, int32_t, PACKED)
    CHECK_PAIR(TYPE_PACKED_DOUBLE_PAIR, double, int32_t, PACKED)
    CHECK_PAIR(TYPE_PACKED_LONG_DOUBLE_PAIR, long double, int32_t, PACKED)
}
/* clang-format on */

/* By IEEE 754's definition; what would be infinity counts as the next power of two. */
static double size_of(int bits, int fraction_bits)
{
    int exponent = bits >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1),
        bias = (1 << (14 - fraction_bits)) - 1;
    return ldexp(fraction + (exponent ? 1 << fraction_bits : 0),
                 more(exponent, 1) - bias - fraction_bits);
}

static void check_conversions(int fraction_bits, float (*widen)(uint16_t),
                              uint16_t (*narrow)(float))
{
    int infinity = 0x7fff >> fraction_bits << fraction_bits;
    for (int bits = 0; bits < infinity; bits++) {
        float exact = (float)size_of(bits, fraction_bits),
              halfway = (float)((exact + size_of(bits + 1, fraction_bits)) / 2);
        assert_true(widen((uint16_t)bits) == exact && widen((uint16_t)(bits | 0x8000)) == -exact);
        assert_int_equal(narrow(-exact), bits | 0x8000);
        assert_int_equal(narrow(halfway), bits + bits % 2);
        assert_int_equal(narrow(nextafterf(halfway, 0)), bits);
        assert_int_equal(narrow(nextafterf(halfway, INFINITY)), bits + 1);
    }
    assert_true(widen((uint16_t)infinity) == INFINITY && narrow(INFINITY) == infinity &&
                isnan(widen(narrow(NAN))));
}

#define CHECK_SHORT_FLOAT(id, name)                                                                \
    CHECK(id, COLL_SUM, uint16_t, name##_narrow((float)small()),                                   \
          name##_widen(c) == name##_widen(a) + name##_widen(b))                                    \
    CHECK(id, COLL_PROD, uint16_t, name##_narrow((float)small()),                                  \
          name##_widen(c) == name##_widen(a) * name##_widen(b))                                    \
    CHECK(id, COLL_MIN, uint16_t, name##_narrow((float)small()),                                   \
          name##_widen(c) == fminf(name##_widen(a), name##_widen(b)))                              \
    CHECK(id, COLL_MAX, uint16_t, name##_narrow((float)small()),                                   \
          name##_widen(c) == fmaxf(name##_widen(a), name##_widen(b)))

TEST(short_floats_round_to_the_nearest_even)
{
    check_conversions(10, half_widen, half_narrow);
    check_conversions(7, bfloat16_widen, bfloat16_narrow);
    CHECK_SHORT_FLOAT(COLL_HALF, half);
    CHECK_SHORT_FLOAT(COLL_BFLOAT16, bfloat16);
}

/* Any bits, so also subnormal numbers, infinities and sums that round. */
static void expect_scalar_bits(kernel *tried, kernel *scalar, coll_type type, coll_op op)
{
    size_t element = type_bytes(type), bytes = element * (size_t)random_below(&seed, COUNT);
    unsigned char left[COUNT * WIDEST], right[COUNT * WIDEST],
        got[COUNT * WIDEST] = {0}, wanted[COUNT * WIDEST] = {0};
    for (size_t i = 0; i < sizeof left; i++) {
        /* No exponent is all ones in both, since of two NaNs either may be the result. */
        left[i] = (unsigned char)random_next(&seed);
        right[i] = (unsigned char)(random_next(&seed) & (i % 2 ? 0xbf : 0xff));
    }
    if (type == COLL_FLOAT_COMPLEX || type == COLL_DOUBLE_COMPLEX)
        for (size_t i = 1; i < sizeof left; i += 2)
            left[i] &= 0xbf;
    tried(got, left, right, bytes);
    scalar(wanted, left, right, bytes);
    if (memcmp(got, wanted, sizeof got) != 0)
        fail_msg("%s of %s, %zu bytes", op_name(op), type_name(type), bytes);
}

/* Padding, which a kernel may or may not copy; and bits that are no number to the x87. */
static bool has_loose_bits(coll_type type)
{
    return type == COLL_LONG_DOUBLE || type == COLL_LONG_DOUBLE_COMPLEX ||
           type == COLL_INT16_PAIR || type == COLL_INT64_PAIR || type == COLL_DOUBLE_PAIR ||
           type == COLL_LONG_DOUBLE_PAIR || type == TYPE_PACKED_LONG_DOUBLE_PAIR;
}

TEST(every_instruction_set_gives_the_bits_of_the_scalar_one)
{
    extern kernel_set kernels_scalar;
    kernel_set *sets[MOST_KERNEL_SETS];
    int set_count = kernel_sets(sets);
    print_message("%d instruction sets\n", set_count);
    for (int set = 0; set < set_count; set++)
        for (coll_type type = 0; type < TYPES; type++)
            for (coll_op op = 0; op < OPS; op++)
                for (int round = 0;
                     round < 8 && kernels_scalar.of[type][op] && !has_loose_bits(type); round++)
                    expect_scalar_bits(sets[set]->of[type][op], kernels_scalar.of[type][op], type,
                                       op);
}

TEST(there_are_no_other_kernels)
{
    for (coll_type type = 0; type < TYPES; type++)
        for (coll_op op = 0; op < OPS; op++)
            assert_int_equal(reduction_predefined(type, op) != NULL, covered[type][op]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_wrap_and_unsigned_ones_compare_as_unsigned),
        cmocka_unit_test(reals_and_complex_numbers_add_and_multiply),
        cmocka_unit_test(of_equal_pairs_the_lower_index_wins),
        cmocka_unit_test(short_floats_round_to_the_nearest_even),
        cmocka_unit_test(a_masks_true_has_all_bits_set),
        cmocka_unit_test(every_instruction_set_gives_the_bits_of_the_scalar_one),
        cmocka_unit_test(there_are_no_other_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
