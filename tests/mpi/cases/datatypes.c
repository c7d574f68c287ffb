/* Derived types of every constructor, against the host's MPI_Pack and MPI_Unpack. */
#include "harness/random.h"
#include "mpi/cases/cases.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if MPI_VERSION >= 4
/* Calls either form of a constructor: with ints, or with large counts. */
#define CONSTRUCT(name, small, large)                                                              \
    (!below(3) ? MPI_Type_##name##_c large : MPI_Type_##name small)
#else
#define CONSTRUCT(name, small, large) MPI_Type_##name small
#endif

enum { MOST_ENTRIES = 24, MOST_SPAN = 1 << 18, HOLE = 0xee };

static _Thread_local uint64_t seed;

static int below(int limit)
{
    return random_below(&seed, (size_t)limit);
}

static MPI_Aint extent_of(MPI_Datatype type)
{
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    return extent;
}

static int size_of(MPI_Datatype type)
{
    int bytes;
    MPI_Type_size(type, &bytes);
    return bytes;
}

/* One list of numbers, as each kind of array. */
typedef struct numbers {
    int ints[MOST_ENTRIES];
    MPI_Aint addresses[MOST_ENTRIES];
    MPI_Count counts[MOST_ENTRIES];
} numbers;

static void set(numbers *list, int index, MPI_Aint value)
{
    list->ints[index] = (int)value;
    list->counts[index] = list->addresses[index] = value;
}

/* A type, which is freed only if it was made. */
typedef struct any_type {
    MPI_Datatype handle;
    bool made;
} any_type;

static void discard(any_type type)
{
    if (type.made)
        MPI_Type_free(&type.handle);
}

static any_type random_predefined(void)
{
    const MPI_Datatype named[] = {
        MPI_CHAR,     MPI_SHORT,      MPI_INT,       MPI_DOUBLE,
        MPI_2INT,     MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_LONG_DOUBLE_INT,
        MPI_LONG_INT, MPI_FLOAT_INT,  MPI_DOUBLE,    MPI_C_DOUBLE_COMPLEX};
    any_type type = {named[below(LENGTH(named))], false};
    switch (below(30)) {
    case 0:
        MPI_Type_create_f90_real(12, 100, &type.handle);
        break;
    case 1:
        MPI_Type_create_f90_integer(8, &type.handle);
        break;
    case 2:
        MPI_Type_create_f90_complex(5, 10, &type.handle);
        break;
    default:
        break;
    }
    return type;
}

static any_type random_type(int depth);

static any_type random_inner(int depth)
{
    any_type inner = random_type(depth - 1);
#ifndef OPEN_MPI
    /* MPICH's MPI_Pack divides by the size of an inner type, and strays from the extents that it
     * reports if an inner one is negative. */
    if (!size_of(inner.handle) || extent_of(inner.handle) < 0) {
        discard(inner);
        return random_predefined();
    }
#endif
    return inner;
}

/* Blocks that touch, lie evenly, or lie anywhere. Displacements count `unit` for each element. */
static int random_blocks(numbers *lengths, numbers *places, bool one_length, MPI_Aint unit)
{
    int count = below(below(4) ? 5 : MOST_ENTRIES), style = below(3), gap = below(3);
    MPI_Aint next = below(5) - 2;
    set(lengths, 0, below(4));
    for (int i = 0; i < count; i++) {
        set(lengths, i, one_length || style == 1 ? lengths->ints[0] : below(4));
        set(places, i, unit * (style == 2 ? below(60) - 20 : next));
        next += lengths->ints[i] + (style == 1 ? gap : 0);
    }
    return count;
}

static void make_struct(int depth, MPI_Datatype *made)
{
    numbers lengths = {0}, places = {0};
    any_type fields[MOST_ENTRIES];
    MPI_Datatype handles[MOST_ENTRIES] = {0};
    int count = below(5), gaps = below(2);
    MPI_Aint next = below(2) ? 0 : below(64) - 32;
    for (int i = 0; i < count; i++) {
        fields[i] = i && !below(4) ? (any_type){handles[i - 1], false} : random_inner(depth);
        /* Open MPI counts an empty field in the extent that it reports, but not as it packs. */
        if (!size_of(fields[i].handle)) {
            discard(fields[i]);
            fields[i] = random_predefined();
        }
        handles[i] = fields[i].handle;
        set(&lengths, i, below(4));
        set(&places, i, next);
        next += lengths.ints[i] * extent_of(handles[i]) + (gaps ? below(24) - 8 : 0);
    }
    CONSTRUCT(create_struct, (count, lengths.ints, places.addresses, handles, made),
              (count, lengths.counts, places.counts, handles, made));
    for (int i = 0; i < count; i++)
        discard(fields[i]);
}

static void make_subarray(MPI_Datatype inner, MPI_Datatype *made)
{
    numbers sizes, parts, starts;
    int dimensions = 1 + below(3), order = below(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    for (int i = 0; i < dimensions; i++) {
        set(&sizes, i, 1 + below(12 / dimensions));
        set(&parts, i, 1 + below(sizes.ints[i]));
        set(&starts, i, below(sizes.ints[i] - parts.ints[i] + 1));
    }
    CONSTRUCT(create_subarray,
              (dimensions, sizes.ints, parts.ints, starts.ints, order, inner, made),
              (dimensions, sizes.counts, parts.counts, starts.counts, order, inner, made));
}

static void make_darray(MPI_Datatype inner, MPI_Datatype *made)
{
    const int kinds[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
    numbers sizes;
    int dimensions = 1 + below(3), order = below(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    int how[3], lengths[3], grid[3], processes = 1;
    for (int i = 0; i < dimensions; i++) {
        set(&sizes, i, 1 + below(24 / dimensions));
        how[i] = kinds[below(3)];
        processes *= grid[i] = how[i] == MPI_DISTRIBUTE_NONE ? 1 : 1 + below(3);
        int least = how[i] == MPI_DISTRIBUTE_BLOCK ? (sizes.ints[i] + grid[i] - 1) / grid[i] : 1;
        lengths[i] = below(2) ? MPI_DISTRIBUTE_DFLT_DARG : least + below(3);
    }
    int own = below(processes);
    CONSTRUCT(create_darray,
              (processes, own, dimensions, sizes.ints, how, lengths, grid, order, inner, made),
              (processes, own, dimensions, sizes.counts, how, lengths, grid, order, inner, made));
}

static void make_list(MPI_Datatype inner, MPI_Datatype *made)
{
    numbers lengths = {0}, places = {0};
    bool one_length = below(2), in_bytes = below(2);
    int count = random_blocks(&lengths, &places, one_length, in_bytes ? extent_of(inner) : 1);
    int length = lengths.ints[0];
    if (one_length && in_bytes)
        CONSTRUCT(create_hindexed_block, (count, length, places.addresses, inner, made),
                  (count, length, places.counts, inner, made));
    else if (one_length)
        CONSTRUCT(create_indexed_block, (count, length, places.ints, inner, made),
                  (count, length, places.counts, inner, made));
    else if (in_bytes)
        CONSTRUCT(create_hindexed, (count, lengths.ints, places.addresses, inner, made),
                  (count, lengths.counts, places.counts, inner, made));
    else
        CONSTRUCT(indexed, (count, lengths.ints, places.ints, inner, made),
                  (count, lengths.counts, places.counts, inner, made));
}

/* Open MPI takes a stride or an extent of -1 byte to mean the default. */
static MPI_Aint portable(MPI_Aint bytes)
{
    return bytes == -1 ? -2 : bytes;
}

static void make_regular(MPI_Datatype inner, MPI_Datatype *made)
{
    int count = below(below(3) ? 5 : 20), length = below(12) ? 1 + below(3) : 0;
    int stride = below(3) ? length + below(3) : -2 - below(4);
    MPI_Aint bytes = portable(stride * extent_of(inner) + (below(3) ? 0 : below(9)));
    MPI_Aint lower = below(17) - 8;
    switch (below(5)) {
    case 0:
        CONSTRUCT(contiguous, (count, inner, made), (count, inner, made));
        break;
    case 1:
        CONSTRUCT(vector, (count, length, stride, inner, made),
                  (count, length, stride, inner, made));
        break;
    case 2:
        CONSTRUCT(create_hvector, (count, length, bytes, inner, made),
                  (count, length, bytes, inner, made));
        break;
    case 3:
        bytes = below(3) ? bytes : size_of(inner);
        CONSTRUCT(create_resized, (inner, lower, bytes, made), (inner, lower, bytes, made));
        break;
    default:
        MPI_Type_dup(inner, made);
    }
}

/* Not committed. Its bytes may overlap. */
static any_type random_type(int depth)
{
    if (depth == 0 || !below(8))
        return random_predefined();
    any_type type = {MPI_DATATYPE_NULL, true};
    int kind = below(10);
    if (kind < 2) {
        make_struct(depth, &type.handle);
        return type;
    }
    any_type inner = random_inner(depth);
    bool fits_array = extent_of(inner.handle) > 0 && size_of(inner.handle) > 0;
    if (kind == 2 && fits_array)
        make_subarray(inner.handle, &type.handle);
    else if (kind == 3 && fits_array)
        make_darray(inner.handle, &type.handle);
    else if (kind < 6)
        make_list(inner.handle, &type.handle);
    else
        make_regular(inner.handle, &type.handle);
    discard(inner);
    return type;
}

/* Elements with data, what the host packs of them, and what it unpacks of that among holes. Bytes
 * that overlap get one value, so the order of unpacking does not matter. */
typedef struct sample {
    MPI_Datatype type;
    int count, bytes;
    size_t span;
    MPI_Aint origin; /* where element 0 lies in each of the three arrays */
    char *source, *expected, *target, *packed, *received;
} sample;

static bool sample_make(sample *data, MPI_Datatype type, int count)
{
    MPI_Aint first, span, reach = (count - 1) * extent_of(type);
    MPI_Type_get_true_extent(type, &first, &span);
    if (!size_of(type))
        first = span = reach = 0;
    if (span + labs(reach) > MOST_SPAN || size_of(type) > MOST_SPAN / count)
        return false;
    *data = (sample){type, count, count * size_of(type), (size_t)(span + labs(reach)),
                     -first - (reach < 0 ? reach : 0)};
    data->source = allocate(3 * data->span + 2 * (size_t)data->bytes + 1, 1);
    data->expected = data->source + data->span;
    data->target = data->expected + data->span;
    data->packed = data->target + data->span;
    data->received = data->packed + data->bytes;
    for (size_t i = 0; i < data->span; i++)
        data->source[i] = (char)(hash_word(seed, i) % HOLE);
    memset(data->expected, HOLE, 2 * data->span);
    int packed = 0, unpacked = 0;
    if (data->bytes) {
        MPI_Pack(data->source + data->origin, count, type, data->packed, data->bytes, &packed,
                 MPI_COMM_SELF);
        MPI_Unpack(data->packed, data->bytes, &unpacked, data->expected + data->origin, count, type,
                   MPI_COMM_SELF);
    }
    return true;
}

/* Rank 0 sends, and each side has the elements or their packed bytes. */
static void broadcast(const sample *data, bool typed, void *buffer, MPI_Comm comm)
{
    if (!typed) {
        MPI_Bcast(buffer, data->bytes, MPI_PACKED, 0, comm);
    } else if (below(4)) {
        MPI_Bcast((char *)buffer + data->origin, data->count, data->type, 0, comm);
    } else {
        MPI_Aint address;
        MPI_Datatype absolute;
        MPI_Get_address((char *)buffer + data->origin, &address);
        MPI_Type_create_hindexed(1, &data->count, &address, data->type, &absolute);
        MPI_Type_commit(&absolute);
        MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, comm);
        MPI_Type_free(&absolute);
    }
}

/* The elements are the block of an irregular call, one element past the buffer's address. */
static void pack_and_unpack_as_block(const sample *data)
{
    const int one = 1;
    MPI_Aint before = data->origin - extent_of(data->type);
    MPI_Request request;
    MPI_Scatterv(data->source + before, &data->count, &one, data->type, data->received, data->bytes,
                 MPI_PACKED, 0, MPI_COMM_SELF);
    MPI_Igatherv(data->packed, data->bytes, MPI_PACKED, data->target + before, &data->count, &one,
                 data->type, 0, MPI_COMM_SELF, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static bool sample_is_right(const sample *data)
{
    bool right = memcmp(data->received, data->packed, (size_t)data->bytes) == 0 &&
                 memcmp(data->target, data->expected, data->span) == 0;
    memset(data->received, HOLE, (size_t)data->bytes);
    memset(data->target, HOLE, data->span);
    return right;
}

static bool agrees_with_host(MPI_Datatype type, int count, MPI_Comm comm)
{
    sample data;
    if (!sample_make(&data, type, count))
        return true;
    broadcast(&data, rank == 0, rank == 0 ? data.source : data.received, comm);
    broadcast(&data, rank != 0, rank == 0 ? data.packed : data.target, comm);
    bool right = sample_is_right(&data) || rank == 0;
    if (comm == MPI_COMM_WORLD) {
        pack_and_unpack_as_block(&data);
        right &= sample_is_right(&data);
    }
    free(data.source);
    return right;
}

CASE(random_types_move_as_the_host_packs_them)
{
    int first = parameter("SEED", 0), wrong = 0;
    for (int round = first; round < first + parameter("ROUNDS", 3000); round++) {
        seed = (uint64_t)round;
        any_type type = random_type(1 + below(4));
        if (type.made)
            MPI_Type_commit(&type.handle);
        if (!agrees_with_host(type.handle, below(2) ? 1 : 2 + below(12), MPI_COMM_WORLD))
            wrong += fprintf(stderr, "rank %d: wrong with SEED=%d\n", rank, round) > 0;
        discard(type);
    }
    CHECK(!wrong);
}

static void check_and_free(MPI_Datatype type, int count, MPI_Comm comm)
{
    MPI_Type_commit(&type);
    CHECK(agrees_with_host(type, count, comm));
    MPI_Type_free(&type);
}

CASE(more_types_than_the_cache_lists)
{
    static MPI_Datatype types[3000];
    for (int i = 0; i < (int)LENGTH(types); i++) {
        MPI_Type_vector(2, 1, 2 + i, MPI_CHAR, &types[i]);
        MPI_Type_commit(&types[i]);
        CHECK(agrees_with_host(types[i], 1, MPI_COMM_WORLD));
    }
    for (size_t i = 0; i < LENGTH(types); i++)
        check_and_free(types[i], 2, MPI_COMM_WORLD);
}

CASE(deeply_nested_type)
{
    MPI_Datatype type = MPI_CHAR;
    for (int level = 1; level <= 500; level++) {
        MPI_Datatype inner = type;
        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){2 + level % 2, 0},
                               (MPI_Datatype[]){inner, MPI_CHAR}, &type);
        discard((any_type){inner, level > 1});
    }
    check_and_free(type, 2, MPI_COMM_WORLD);
}

CASE(types_that_only_some_hosts_have)
{
#ifdef MPICH
    MPI_Datatype marked;
    MPI_Type_create_struct(3, (int[]){1, 2, 1}, (MPI_Aint[]){-4, 4, 20},
                           (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &marked);
    check_and_free(marked, 3, MPI_COMM_WORLD);
#endif
    extern int MPI_Type_get_value_index(MPI_Datatype, MPI_Datatype, MPI_Datatype *) // NOLINT
        __attribute__((weak));
    MPI_Datatype pair = MPI_DATATYPE_NULL, pairs;
    if (MPI_Type_get_value_index)
        MPI_Type_get_value_index(MPI_SHORT, MPI_LONG, &pair);
    if (pair != MPI_DATATYPE_NULL) {
        MPI_Type_vector(3, 2, 4, pair, &pairs);
        check_and_free(pairs, 2, MPI_COMM_WORLD);
        CHECK(agrees_with_host(pair, 5, MPI_COMM_WORLD));
    }
}

enum { THREADS = 3, SHARED_TYPES = 150 };
static MPI_Datatype shared_types[SHARED_TYPES];

static void *use_shared_and_own_types(void *comm)
{
    for (int i = 0; i < SHARED_TYPES; i++) {
        MPI_Datatype own;
        CHECK(agrees_with_host(shared_types[i], 2, *(MPI_Comm *)comm));
        MPI_Type_vector(2, 1, 2 + i % 5, shared_types[(i + 1) % SHARED_TYPES], &own);
        check_and_free(own, 1, *(MPI_Comm *)comm);
    }
    return NULL;
}

CASE(threads_meet_new_types_at_once)
{
    pthread_t threads[THREADS];
    MPI_Comm comms[THREADS];
    for (int i = 0; i < SHARED_TYPES; i++) {
        MPI_Type_vector(3, 1, 2 + i, MPI_INT, &shared_types[i]);
        MPI_Type_commit(&shared_types[i]);
    }
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, use_shared_and_own_types, &comms[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
    for (int i = 0; i < SHARED_TYPES; i++)
        MPI_Type_free(&shared_types[i]);
}

static void add_from_second(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 1; i <= 2 * *count; i++)
        ((int *)right)[i] += ((int *)left)[i];
}

CASE(own_operation_on_a_dense_type_that_starts_late)
{
    MPI_Op op;
    MPI_Datatype late;
    int terms[] = {-1, rank, 1, 2, 3}, sums[5] = {-2};
    MPI_Op_create(add_from_second, 1, &op);
    MPI_Type_create_indexed_block(1, 2, (int[]){1}, MPI_INT, &late);
    MPI_Type_commit(&late);
    MPI_Allreduce(terms, sums, 2, late, op, MPI_COMM_WORLD);
    CHECK(sums[0] == -2 && sums[1] == triangle(size - 1) && sums[2] == size && sums[4] == 3 * size);
    MPI_Type_free(&late);
    MPI_Op_free(&op);
}
