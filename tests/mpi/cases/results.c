/* Inputs that have given wrong answers in other libraries. */
#include "mpi/cases/cases.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

CASE(sum)
{
    check_sum(MPI_COMM_WORLD, 7);
}

CASE(in_place_iallreduce_of_uneven_count)
{
    for (int count = 1; count < 200000; count = 9 * count + 1) {
        int *data = allocate((size_t)count, sizeof *data);
        for (int i = 0; i < count; i++)
            data[i] = rank + 1 + i;
        MPI_Request request;
        MPI_Iallreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < count; i++)
            CHECK(data[i] == triangle(size) + size * i);
        free(data);
    }
}

CASE(in_place_reduce_to_every_root)
{
    for (int count = 3; count < 100000; count *= 150)
        for (int root = 0; root < size; root++) {
            int *data = allocate((size_t)count, sizeof *data);
            for (int i = 0; i < count; i++)
                data[i] = rank + 1 + i;
            MPI_Reduce(rank == root ? MPI_IN_PLACE : data, rank == root ? data : NULL, count,
                       MPI_INT, MPI_SUM, root, MPI_COMM_WORLD);
            for (int i = 0; i < count; i++)
                CHECK(data[i] == (rank == root ? triangle(size) + size * i : rank + 1 + i));
            free(data);
        }
}

CASE(long_bcast_with_short_last_block)
{
    int count = 32768 * size + 1, root = size - 2, *data = allocate((size_t)count, sizeof *data);
    for (int i = 0; rank == root && i < count; i++)
        data[i] = 3 * i + 1;
    MPI_Bcast(data, count, MPI_INT, root, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        CHECK(data[i] == 3 * i + 1);
    free(data);
}

CASE(alltoallv_of_an_empty_type)
{
    MPI_Datatype empty;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    int *zeros = allocate((size_t)size, sizeof(int)), *threes = allocate((size_t)size, sizeof(int));
    int in = 1, out = 2;
    for (int i = 0; i < size; i++)
        threes[i] = 3;
    MPI_Alltoallv(&in, zeros, zeros, MPI_INT, &out, threes, zeros, empty, MPI_COMM_WORLD);
    MPI_Alltoallv(&in, threes, zeros, empty, &out, zeros, zeros, MPI_INT, MPI_COMM_WORLD);
    CHECK(out == 2);
    for (int i = 0; i < size; i++)
        threes[i] = 100 * rank + i;
    MPI_Alltoall(threes, 1, MPI_INT, zeros, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++)
        CHECK(zeros[i] == 100 * i + rank);
    MPI_Type_free(&empty);
    free(zeros);
    free(threes);
}

/* Writes two decimal numbers without zeros one after the other. */
static void concatenate(void *left, void *right, int *count, MPI_Datatype *type)
{
    CHECK(*type == MPI_LONG);
    for (int i = 0; i < *count; i++) {
        long *result = (long *)right + i, shifted = ((long *)left)[i];
        for (long rest = *result; rest; rest /= 10)
            shifted *= 10;
        *result += shifted;
    }
}

CASE(non_commutative_operation)
{
    enum { COUNT = 5000 };
    static long in[COUNT], out[COUNT];
    MPI_Op op;
    MPI_Op_create(concatenate, 0, &op);
    for (int i = 0; i < COUNT; i++)
        in[i] = (rank + i) % 9 + 1;
    MPI_Allreduce(in, out, COUNT, MPI_LONG, op, MPI_COMM_WORLD);
    for (int i = 0; i < COUNT; i++) {
        long expected = 0;
        for (int r = 0; r < size; r++)
            expected = 10 * expected + (r + i) % 9 + 1;
        CHECK(out[i] == expected);
    }
    MPI_Op_free(&op);
}

CASE(each_rank_spells_the_data_its_own_way)
{
    enum { COUNT = 1000 };
    MPI_Datatype type = MPI_INT, vector;
    int count = rank % 3 == 1 ? COUNT : 1, stride = rank % 3 == 2 ? 2 : 1;
    if (rank % 3 == 0)
        MPI_Type_contiguous(COUNT, MPI_INT, &type);
    if (rank % 3 == 2) {
        MPI_Type_vector(COUNT, 1, 2, MPI_INT, &vector);
        MPI_Type_create_resized(vector, 0, sizeof(int) * 2 * COUNT, &type);
        MPI_Type_free(&vector);
    }
    if (type != MPI_INT)
        MPI_Type_commit(&type);
    int *mine = allocate((size_t)2 * COUNT, sizeof(int));
    int *all = allocate((size_t)size * 2 * COUNT, sizeof(int));
    for (int root = 0; root < size; root++) {
        for (int i = 0; i < COUNT * stride; i++)
            mine[i] = i % stride ? -1 : rank * COUNT + i / stride;
        if (root == 0)
            MPI_Allgather(mine, count, type, all, count, type, MPI_COMM_WORLD);
        MPI_Bcast(mine, count, type, root, MPI_COMM_WORLD);
        for (int i = 0; i < COUNT * stride; i++)
            CHECK(mine[i] == (i % stride ? -1 : root * COUNT + i / stride));
    }
    for (int i = 0; i < size * COUNT * stride; i++)
        CHECK(all[i] == (i % stride ? 0 : i / stride));
    if (type != MPI_INT)
        MPI_Type_free(&type);
    free(mine);
    free(all);
}

CASE(negative_lower_bound_and_bottom)
{
    int data[] = {10, 11, 12, 13, 14, 15, 16}, expected[] = {10, -1, 12, 13, -1, 15, -1};
    for (size_t i = 0; rank && i < LENGTH(data); i++)
        data[i] = -1;
    MPI_Aint places[] = {-2 * (MPI_Aint)sizeof(int), 0};
    for (int i = 0; rank % 2 && i < 2; i++)
        MPI_Get_address(&data[i + i], &places[i]);
    MPI_Datatype pair, type;
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &pair);
    MPI_Type_create_resized(pair, places[0], 3 * sizeof(int), &type);
    MPI_Type_commit(&type);
    MPI_Bcast(rank % 2 ? MPI_BOTTOM : &data[2], 2, type, 0, MPI_COMM_WORLD);
    CHECK(rank == 0 ? data[1] == 11 : memcmp(data, expected, sizeof data) == 0);
    MPI_Type_free(&pair);
    MPI_Type_free(&type);
}

/* Element i has its extreme on ranks i and up. */
#define CHECK_PAIRS(Value, type)                                                                   \
    do {                                                                                           \
        for (int sign = -1; sign <= 1; sign += 2) {                                                \
            struct {                                                                               \
                Value value;                                                                       \
                int index;                                                                         \
            } in[3], out[3];                                                                       \
            for (int i = 0; i < 3; i++) {                                                          \
                in[i].value = (Value)(sign * (rank >= i % size ? 9 : 2));                          \
                in[i].index = 70000 + rank;                                                        \
            }                                                                                      \
            MPI_Allreduce(in, out, 3, type, sign > 0 ? MPI_MAXLOC : MPI_MINLOC, MPI_COMM_WORLD);   \
            for (int i = 0; i < 3; i++)                                                            \
                CHECK(out[i].value == (Value)(sign * 9) && out[i].index == 70000 + i % size);      \
        }                                                                                          \
    } while (0)

CASE(maxloc_ties_go_to_the_lowest_index)
{
    CHECK_PAIRS(double, MPI_DOUBLE_INT);
    CHECK_PAIRS(short, MPI_SHORT_INT);
    CHECK_PAIRS(long, MPI_LONG_INT);
    CHECK_PAIRS(float, MPI_FLOAT_INT);
    CHECK_PAIRS(int, MPI_2INT);
    CHECK_PAIRS(long double, MPI_LONG_DOUBLE_INT);
}

/* Rank 0 has all bits set, and the others 1. */
#define CHECK_EXTREMES(Value, type, lowest, highest)                                               \
    do {                                                                                           \
        Value mine = rank ? 1 : (Value)-1, low = 0, high = 0;                                      \
        MPI_Allreduce(&mine, &low, 1, type, MPI_MIN, MPI_COMM_WORLD);                              \
        MPI_Allreduce(&mine, &high, 1, type, MPI_MAX, MPI_COMM_WORLD);                             \
        CHECK(low == (lowest) && high == (highest));                                               \
    } while (0)

CASE(unsigned_values_compare_as_unsigned)
{
    CHECK_EXTREMES(unsigned char, MPI_UNSIGNED_CHAR, 1, UCHAR_MAX);
    CHECK_EXTREMES(unsigned short, MPI_UNSIGNED_SHORT, 1, USHRT_MAX);
    CHECK_EXTREMES(unsigned, MPI_UNSIGNED, 1, UINT_MAX);
    CHECK_EXTREMES(unsigned long, MPI_UNSIGNED_LONG, 1, ULONG_MAX);
    CHECK_EXTREMES(unsigned long long, MPI_UNSIGNED_LONG_LONG, 1, ULLONG_MAX);
    CHECK_EXTREMES(uint8_t, MPI_UINT8_T, 1, UINT8_MAX);
    CHECK_EXTREMES(uint16_t, MPI_UINT16_T, 1, UINT16_MAX);
    CHECK_EXTREMES(uint32_t, MPI_UINT32_T, 1, UINT32_MAX);
    CHECK_EXTREMES(uint64_t, MPI_UINT64_T, 1, UINT64_MAX);
    CHECK_EXTREMES(signed char, MPI_SIGNED_CHAR, -1, 1);
    CHECK_EXTREMES(short, MPI_SHORT, -1, 1);
    CHECK_EXTREMES(int, MPI_INT, -1, 1);
    CHECK_EXTREMES(long long, MPI_LONG_LONG, -1, 1);
    CHECK_EXTREMES(MPI_Aint, MPI_AINT, -1, 1);
    CHECK_EXTREMES(float, MPI_FLOAT, -1, 1);
    CHECK_EXTREMES(long double, MPI_LONG_DOUBLE, -1, 1);
}

CASE(every_rank_gets_the_same_bits)
{
    static const float terms[] = {1e8F, 1, -1e8F, 3e-3F, 7, -1.1F, 5e7F};
    for (int count = 7; count < 100000; count *= 100) {
        size_t bytes = (size_t)count * sizeof(float);
        float *in = allocate(bytes, 1);
        void *out = allocate(bytes, 1), *other = allocate(bytes, 1);
        for (int i = 0; i < count; i++)
            in[i] = terms[(size_t)(rank + i) % LENGTH(terms)];
        MPI_Allreduce(in, out, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
        MPI_Sendrecv(out, count, MPI_FLOAT, (rank + 1) % size, 0, other, count, MPI_FLOAT,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK(memcmp(out, other, bytes) == 0);
        MPI_Allreduce(in, other, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
        CHECK(memcmp(out, other, bytes) == 0);
        free(in);
        free(out);
        free(other);
    }
}

CASE(one_buffer_for_both_sides)
{
    int value = rank + 1;
    MPI_Allreduce(&value, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(value == triangle(size));
}

/* Address space whose untouched pages cost nothing. */
static void *reserve(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(memory != MAP_FAILED);
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

CASE(message_past_2_gib)
{
    const int count = (1 << 28) + 1001, step = 9999991;
    int64_t *data = reserve((size_t)count * sizeof *data);
    for (int i = count - 1; rank == 0 && i >= 0; i -= step)
        data[i] = i + 1;
    MPI_Bcast(data, count, MPI_INT64_T, 0, MPI_COMM_WORLD);
    for (int i = count - 1; i > 0; i -= step)
        CHECK(data[i] == i + 1 && data[i - 1] == 0);
    munmap(data, (size_t)count * sizeof *data);
}

/* The root's type names one mebibyte over and over, which it has to pack. */
CASE(packed_message_past_2_gib)
{
    enum { COPIES = 2049 };
    size_t bytes = rank == 0 ? MIB : COPIES * MIB;
    unsigned char *data = reserve(bytes);
    MPI_Datatype type;
    if (rank == 0)
        MPI_Type_create_hvector(COPIES, MIB, 0, MPI_BYTE, &type);
    else
        MPI_Type_contiguous(MIB, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    for (size_t i = 0; rank == 0 && i < MIB; i++)
        data[i] = (unsigned char)(i % 251);
    MPI_Bcast(data, rank == 0 ? 1 : COPIES, type, 0, MPI_COMM_WORLD);
    for (size_t i = bytes - 1; i < bytes; i -= 99991)
        CHECK(data[i] == i % MIB % 251);
    MPI_Type_free(&type);
    munmap(data, bytes);
}

CASE(displacements_past_2_gib)
{
    const int gap = 300000000;
    size_t bytes = (size_t)size * gap * sizeof(double);
    double *all = reserve(bytes), mine = rank + 0.5;
    int *ones = allocate((size_t)size, sizeof(int)), *places = allocate((size_t)size, sizeof(int));
    for (int i = 0; i < size; i++) {
        ones[i] = 1;
        places[i] = i * gap;
    }
    MPI_Allgatherv(&mine, 1, MPI_DOUBLE, all, ones, places, MPI_DOUBLE, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++)
        CHECK(all[places[i]] == i + 0.5);
    all[places[size - 1]] = 42;
    MPI_Scatterv(all, ones, places, MPI_DOUBLE, &mine, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    CHECK(mine == (rank == size - 1 ? 42 : rank + 0.5));
    munmap(all, bytes);
    free(ones);
    free(places);
}

CASE(logicals_are_true_as_the_host_has_it)
{
    int yes = parameter("FORTRAN_TRUE", 1), mine[] = {yes, rank ? 0 : yes, 0}, all[3];
    MPI_Allreduce(mine, all, 3, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD);
    CHECK(all[0] == yes && all[1] == 0 && all[2] == 0);
    MPI_Allreduce(mine, all, 3, MPI_LOGICAL, MPI_LOR, MPI_COMM_WORLD);
    CHECK(all[0] == yes && all[1] == yes && all[2] == 0);
    MPI_Allreduce(mine, all, 3, MPI_LOGICAL, MPI_LXOR, MPI_COMM_WORLD);
    CHECK(all[0] == (size % 2 ? yes : 0) && all[1] == yes && all[2] == 0);
}

/* As from a program that was built for a newer MPI of the same ABI. */
CASE(large_and_plain_counts_meet)
{
    int (*large)(const void *, void *, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm) =
        dlsym(RTLD_DEFAULT, "MPI_Allreduce_c");
    int mine = rank + 1, sum = 0;
    CHECK(large);
    if (rank % 2)
        large(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    else
        MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(sum == triangle(size));
}
