#include "runtime/kernels/reduction.h"

#include "runtime/kernels/kernels.h"

#include <string.h>

#define PAIR_BYTES(type)                                                                           \
    sizeof(struct {                                                                                \
        type value;                                                                                \
        int32_t index;                                                                             \
    })
#define MOST_RECORD_BYTES (1024 * MIB)

static const struct type_facts {
    const char *name;
    size_t bytes;
    bool exact;
} types[TYPES] = {
    [COLL_BYTE] = {"byte", 1, true},
    [COLL_BOOL] = {"bool", 1, true},
    [COLL_INT8] = {"int8", 1, true},
    [COLL_UINT8] = {"uint8", 1, true},
    [COLL_INT16] = {"int16", 2, true},
    [COLL_UINT16] = {"uint16", 2, true},
    [COLL_INT32] = {"int32", 4, true},
    [COLL_UINT32] = {"uint32", 4, true},
    [COLL_INT64] = {"int64", 8, true},
    [COLL_UINT64] = {"uint64", 8, true},
    [TYPE_INT128] = {"int128", 16, true},
    [TYPE_UINT128] = {"uint128", 16, true},
    [TYPE_MASK8] = {"int8", 1, true},
    [TYPE_MASK16] = {"int16", 2, true},
    [TYPE_MASK32] = {"int32", 4, true},
    [TYPE_MASK64] = {"int64", 8, true},
    [COLL_HALF] = {"half", 2},
    [COLL_BFLOAT16] = {"bfloat16", 2},
    [COLL_FLOAT] = {"float", sizeof(float)},
    [COLL_DOUBLE] = {"double", sizeof(double)},
    [COLL_LONG_DOUBLE] = {"long double", sizeof(long double)},
    [TYPE_QUAD] = {"quad", 16},
    [COLL_FLOAT_COMPLEX] = {"float complex", 2 * sizeof(float)},
    [COLL_DOUBLE_COMPLEX] = {"double complex", 2 * sizeof(double)},
    [COLL_LONG_DOUBLE_COMPLEX] = {"long double complex", 2 * sizeof(long double)},
    [TYPE_QUAD_COMPLEX] = {"quad complex", 32},
    [COLL_INT16_PAIR] = {"int16 pair", PAIR_BYTES(int16_t), true},
    [COLL_INT32_PAIR] = {"int32 pair", PAIR_BYTES(int32_t), true},
    [COLL_INT64_PAIR] = {"int64 pair", PAIR_BYTES(int64_t), true},
    [COLL_FLOAT_PAIR] = {"float pair", PAIR_BYTES(float)},
    [COLL_DOUBLE_PAIR] = {"double pair", PAIR_BYTES(double)},
    [COLL_LONG_DOUBLE_PAIR] = {"long double pair", PAIR_BYTES(long double)},
    [TYPE_PACKED_INT16_PAIR] = {"int16 pair", sizeof(int16_t) + sizeof(int32_t), true},
    [TYPE_PACKED_INT64_PAIR] = {"int64 pair", sizeof(int64_t) + sizeof(int32_t), true},
    [TYPE_PACKED_DOUBLE_PAIR] = {"double pair", sizeof(double) + sizeof(int32_t)},
    [TYPE_PACKED_LONG_DOUBLE_PAIR] = {"long double pair", sizeof(long double) + sizeof(int32_t)},
    [TYPE_TWO_FLOATS] = {"two floats", 2 * sizeof(float)},
    [TYPE_TWO_DOUBLES] = {"two doubles", 2 * sizeof(double)},
};

static reduction predefined[TYPES][OPS], averages[TYPES];

int kernel_sets(kernel_set *sets[MOST_KERNEL_SETS])
{
    int count = 0;
    sets[count++] = &kernels_portable;
#ifdef __x86_64__
    __builtin_cpu_init();
    /* Every processor with these two has F16C too. */
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &kernels_avx2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        sets[count++] = &kernels_avx512;
#endif
    return count;
}

static bool suits_hosts(coll_type type, coll_op op)
{
    bool is_signed = type == COLL_INT32 || type == COLL_INT64,
         is_unsigned = type == COLL_UINT32 || type == COLL_UINT64;
    return is_signed || (is_unsigned && op != COLL_MIN && op != COLL_MAX) || type == COLL_BYTE ||
           type == COLL_INT32_PAIR;
}

__attribute__((constructor)) static void choose_kernels(void)
{
    kernel_set *sets[MOST_KERNEL_SETS];
    kernel_set *best = sets[kernel_sets(sets) - 1];
    for (coll_type type = 0; type < TYPES; type++)
        for (coll_op op = 0; op < OPS; op++)
            predefined[type][op] =
                (reduction){.kernel = best->of[type][op],
                            .element = types[type].bytes,
                            .commutative = true,
                            .exact = types[type].exact,
                            .suits_hosts = suits_hosts(type, op),
                            .op = op,
                            .pair_kernel = pair_kernel_for(type, op),
                            .of_four = op == COLL_SUM ? best->sum_of_four[type] : NULL};

    static float_form forms[2][2];
    for (int i = 0; i < 2; i++) {
        coll_op op = i ? COLL_PROD : COLL_SUM;
        forms[0][i] = (float_form){best->widen_half, best->narrow_half, best->of[COLL_FLOAT][op]};
        forms[1][i] =
            (float_form){best->widen_bfloat16, best->narrow_bfloat16, best->of[COLL_FLOAT][op]};
        predefined[COLL_HALF][op].in_float = &forms[0][i];
        predefined[COLL_BFLOAT16][op].in_float = &forms[1][i];
    }
    for (coll_type type = 0; type < TYPES; type++) {
        averages[type] = predefined[type][COLL_SUM];
        averages[type].op = COLL_AVG;
        averages[type].divide = best->divide[type];
    }
}

const reduction *reduction_predefined(coll_type type, coll_op op)
{
    bool known = type > 0 && type < TYPES && op > 0 && op < OPS && predefined[type][op].kernel;
    return known ? &predefined[type][op] : NULL;
}

const reduction *reduction_of_average(coll_type type)
{
    return type > 0 && type < TYPES && averages[type].divide ? &averages[type] : NULL;
}

/* A record's type is its size, negated. */
coll_type coll_type_record(size_t bytes)
{
    return bytes <= MOST_RECORD_BYTES ? -(coll_type)bytes : 0;
}

size_t type_bytes(coll_type type)
{
    if (type < 0)
        return type >= -(coll_type)MOST_RECORD_BYTES ? (size_t)-type : 0;
    return type < TYPES ? types[type].bytes : 0;
}

const char *type_name(coll_type type)
{
    return type < 0 ? "record" : type > 0 && type < TYPES ? types[type].name : "bytes";
}

const char *op_name(coll_op op)
{
    static const char *const names[] = {"a user's operation",
                                        "sum",
                                        "prod",
                                        "min",
                                        "max",
                                        "land",
                                        "lor",
                                        "lxor",
                                        "band",
                                        "bor",
                                        "bxor",
                                        "minloc",
                                        "maxloc",
                                        "avg"};
    return names[op > 0 && op <= COLL_AVG ? op : 0];
}

void reduction_call_user(const reduction *how, void *out, const void *left, const void *right,
                         size_t bytes, void *spare)
{
    /* The user's function writes over its right operand. */
    void *sum = out == left ? spare : out;
    if (sum != right)
        memcpy(sum, right, bytes);
    how->function(left, sum, bytes / how->element, how->context);
    if (sum != out)
        memcpy(out, sum, bytes);
}
