/* The C entry points of the collectives. Three macros describe each collective X: X_TAKES declares
 * its parameters, given the types of counts and displacements; X_NAMES lists their names; and
 * X_MEANS initialises an mpi_call from them. */
#include "mpi/calls/entry_points.h"
#include "mpi/calls/observed.h"
#include "mpi/calls/serve.h"

/* clang-format off */
// NOLINTBEGIN(bugprone-macro-parentheses): these declare parameters
#define BARRIER_TAKES(Count, Offset) MPI_Comm comm
#define BARRIER_NAMES comm
#define BARRIER_MEANS .root = 0

#define BCAST_TAKES(Count, Offset) void *buffer, Count count, MPI_Datatype type, int root, MPI_Comm comm
#define BCAST_NAMES buffer, count, type, root, comm
#define BCAST_MEANS .receive = {buffer, count, .type = type}, .root = root

#define VECTORS_TAKE(Count) const void *in, void *out, Count count, MPI_Datatype type, MPI_Op op
#define ALLREDUCE_TAKES(Count, Offset) VECTORS_TAKE(Count), MPI_Comm comm
#define ALLREDUCE_NAMES in, out, count, type, op, comm
#define ALLREDUCE_MEANS .send = {in, count, .type = type}, .receive = {out, count, .type = type}, .op = op

#define REDUCE_TAKES(Count, Offset) VECTORS_TAKE(Count), int root, MPI_Comm comm
#define REDUCE_NAMES in, out, count, type, op, root, comm
#define REDUCE_MEANS ALLREDUCE_MEANS, .root = root

#define REDUCE_SCATTER_TAKES(Count, Offset) VECTORS_TAKE(const Count *), MPI_Comm comm
#define REDUCE_SCATTER_NAMES ALLREDUCE_NAMES
#define REDUCE_SCATTER_MEANS .send = {in, .type = type, .counts = count}, .receive = {.buffer = out}, .op = op

#define REDUCE_SCATTER_BLOCK_TAKES ALLREDUCE_TAKES
#define REDUCE_SCATTER_BLOCK_NAMES ALLREDUCE_NAMES
#define REDUCE_SCATTER_BLOCK_MEANS ALLREDUCE_MEANS
#define SCAN_TAKES ALLREDUCE_TAKES
#define SCAN_NAMES ALLREDUCE_NAMES
#define SCAN_MEANS ALLREDUCE_MEANS
#define EXSCAN_TAKES ALLREDUCE_TAKES
#define EXSCAN_NAMES ALLREDUCE_NAMES
#define EXSCAN_MEANS ALLREDUCE_MEANS

/* The remaining collectives have a send and a receive side, each of one of three shapes: EVEN (one
 * count), IRREGULAR (counts and displacements) or TYPED (a datatype for each block too). */
#define EVEN_TAKES(at, Count, Offset) void *at, Count at##_count, MPI_Datatype at##_type
#define EVEN_NAMES(at) at, at##_count, at##_type
#define EVEN_MEANS(at) {at, at##_count, .type = at##_type}
#define IRREGULAR_TAKES(at, Count, Offset) \
    void *at, const Count *at##_counts, const Offset *at##_offsets, MPI_Datatype at##_type
#define IRREGULAR_NAMES(at) at, at##_counts, at##_offsets, at##_type
#define IRREGULAR_MEANS(at) {at, .type = at##_type, .counts = at##_counts, .offsets = at##_offsets}
#define TYPED_TAKES(at, Count, Offset) \
    void *at, const Count *at##_counts, const Offset *at##_offsets, const MPI_Datatype *at##_types
#define TYPED_NAMES(at) at, at##_counts, at##_offsets, at##_types
#define TYPED_MEANS(at) {at, .counts = at##_counts, .offsets = at##_offsets, .types = at##_types}
#define SIDES_TAKE(IN, OUT, ...) const IN##_TAKES(in, __VA_ARGS__), OUT##_TAKES(out, __VA_ARGS__)
#define SIDES_NAME(IN, OUT) IN##_NAMES(in), OUT##_NAMES(out)
#define SIDES_MEAN(IN, OUT) .send = IN##_MEANS(in), .receive = OUT##_MEANS(out)

#define GATHER_TAKES(...) SIDES_TAKE(EVEN, EVEN, __VA_ARGS__), int root, MPI_Comm comm
#define GATHER_NAMES SIDES_NAME(EVEN, EVEN), root, comm
#define GATHER_MEANS SIDES_MEAN(EVEN, EVEN), .root = root
#define GATHERV_TAKES(...) SIDES_TAKE(EVEN, IRREGULAR, __VA_ARGS__), int root, MPI_Comm comm
#define GATHERV_NAMES SIDES_NAME(EVEN, IRREGULAR), root, comm
#define GATHERV_MEANS SIDES_MEAN(EVEN, IRREGULAR), .root = root
#define SCATTER_TAKES GATHER_TAKES
#define SCATTER_NAMES GATHER_NAMES
#define SCATTER_MEANS GATHER_MEANS
#define SCATTERV_TAKES(...) SIDES_TAKE(IRREGULAR, EVEN, __VA_ARGS__), int root, MPI_Comm comm
#define SCATTERV_NAMES SIDES_NAME(IRREGULAR, EVEN), root, comm
#define SCATTERV_MEANS SIDES_MEAN(IRREGULAR, EVEN), .root = root
#define ALLGATHER_TAKES(...) SIDES_TAKE(EVEN, EVEN, __VA_ARGS__), MPI_Comm comm
#define ALLGATHER_NAMES SIDES_NAME(EVEN, EVEN), comm
#define ALLGATHER_MEANS SIDES_MEAN(EVEN, EVEN)
#define ALLGATHERV_TAKES(...) SIDES_TAKE(EVEN, IRREGULAR, __VA_ARGS__), MPI_Comm comm
#define ALLGATHERV_NAMES SIDES_NAME(EVEN, IRREGULAR), comm
#define ALLGATHERV_MEANS SIDES_MEAN(EVEN, IRREGULAR)
#define ALLTOALL_TAKES ALLGATHER_TAKES
#define ALLTOALL_NAMES ALLGATHER_NAMES
#define ALLTOALL_MEANS ALLGATHER_MEANS
#define ALLTOALLV_TAKES(...) SIDES_TAKE(IRREGULAR, IRREGULAR, __VA_ARGS__), MPI_Comm comm
#define ALLTOALLV_NAMES SIDES_NAME(IRREGULAR, IRREGULAR), comm
#define ALLTOALLV_MEANS SIDES_MEAN(IRREGULAR, IRREGULAR)
#define ALLTOALLW_TAKES(...) SIDES_TAKE(TYPED, TYPED, __VA_ARGS__), MPI_Comm comm
#define ALLTOALLW_NAMES SIDES_NAME(TYPED, TYPED), comm
#define ALLTOALLW_MEANS SIDES_MEAN(TYPED, TYPED)

#define NEIGHBOR_ALLGATHER_TAKES ALLGATHER_TAKES
#define NEIGHBOR_ALLGATHER_NAMES ALLGATHER_NAMES
#define NEIGHBOR_ALLGATHER_MEANS ALLGATHER_MEANS
#define NEIGHBOR_ALLGATHERV_TAKES ALLGATHERV_TAKES
#define NEIGHBOR_ALLGATHERV_NAMES ALLGATHERV_NAMES
#define NEIGHBOR_ALLGATHERV_MEANS ALLGATHERV_MEANS
#define NEIGHBOR_ALLTOALL_TAKES ALLTOALL_TAKES
#define NEIGHBOR_ALLTOALL_NAMES ALLTOALL_NAMES
#define NEIGHBOR_ALLTOALL_MEANS ALLTOALL_MEANS
#define NEIGHBOR_ALLTOALLV_TAKES ALLTOALLV_TAKES
#define NEIGHBOR_ALLTOALLV_NAMES ALLTOALLV_NAMES
#define NEIGHBOR_ALLTOALLV_MEANS ALLTOALLV_MEANS
#define NEIGHBOR_ALLTOALLW_TAKES(Count, Offset) ALLTOALLW_TAKES(Count, MPI_Aint)
#define NEIGHBOR_ALLTOALLW_NAMES ALLTOALLW_NAMES
#define NEIGHBOR_ALLTOALLW_MEANS ALLTOALLW_MEANS

#define BLOCKING_TAKES
#define BLOCKING_NAMES
#define BLOCKING_MEANS .form = BLOCKING
#define NONBLOCKING_TAKES , MPI_Request *request
#define NONBLOCKING_NAMES , request
#define NONBLOCKING_MEANS .form = NONBLOCKING, .request = request
#define PERSISTENT_TAKES , MPI_Info info, MPI_Request *request
#define PERSISTENT_NAMES , info, request
#define PERSISTENT_MEANS .form = PERSISTENT, .request = request
// NOLINTEND(bugprone-macro-parentheses)
/* clang-format on */

#define CALL_OF(kind, FORM, arrays)                                                                \
    ((mpi_call){kind, .array_format = (arrays), .comm = comm, FORM##_MEANS, kind##_MEANS})

/* CALL_OF is repeated for each use, so that the fast path keeps the call in registers. */
#define ENTRY_POINT(symbol, kind, FORM, arrays, Count, Offset)                                     \
    static int serve_##symbol(kind##_TAKES(Count, Offset) FORM##_TAKES)                            \
    {                                                                                              \
        communicator *on = collective_is_irregular(kind) ? NULL : communicator_cached(comm);       \
        operation wanted;                                                                          \
        int result = __builtin_expect(                                                             \
                         on && call_describe_plain(CALL_OF(kind, FORM, arrays), on, &wanted), 1)   \
                         ? call_issue_plain(CALL_OF(kind, FORM, arrays), on, &wanted)              \
                         : call_serve(&CALL_OF(kind, FORM, arrays));                               \
        return call_is_for_host(kind, result) ? NEXT(symbol)(kind##_NAMES FORM##_NAMES) : result;  \
    }                                                                                              \
    static int observe_##symbol(kind##_TAKES(Count, Offset) FORM##_TAKES)                          \
    {                                                                                              \
        mpi_call call = CALL_OF(kind, FORM, arrays);                                               \
        observation seen;                                                                          \
        int result = observed_serve(&seen, &call);                                                 \
        if (call_is_for_host(kind, result))                                                        \
            result = NEXT(symbol)(kind##_NAMES FORM##_NAMES);                                      \
        observed_conclude(&seen, &call, result);                                                   \
        return result;                                                                             \
    }

#define PLAIN_FORMS(kind, Name, name, words)                                                       \
    ENTRY_POINT(MPI_##Name, kind, BLOCKING, ARRAYS_OF_INTS, int, int)                              \
    ENTRY_POINT(MPI_I##name, kind, NONBLOCKING, ARRAYS_OF_INTS, int, int)                          \
    ENTRY_POINT(MPI_##Name##_init, kind, PERSISTENT, ARRAYS_OF_INTS, int, int)                     \
    IF_MPIX_PERSISTENT(ENTRY_POINT(MPIX_##Name##_init, kind, PERSISTENT, ARRAYS_OF_INTS, int, int))
#define LARGE_FORMS(kind, Name, name, words)                                                       \
    ENTRY_POINT(MPI_##Name##_c, kind, BLOCKING, ARRAYS_OF_LARGE_COUNTS, MPI_Count, MPI_Aint)       \
    ENTRY_POINT(MPI_I##name##_c, kind, NONBLOCKING, ARRAYS_OF_LARGE_COUNTS, MPI_Count, MPI_Aint)   \
    ENTRY_POINT(MPI_##Name##_init_c, kind, PERSISTENT, ARRAYS_OF_LARGE_COUNTS, MPI_Count, MPI_Aint)

BARRIER_COLLECTIVE(PLAIN_FORMS)
DATA_COLLECTIVES(PLAIN_FORMS)
DATA_COLLECTIVES(LARGE_FORMS)

void install_collectives(void)
{
#define ENTRY(symbol, ...)                                                                         \
    dispatch.served[ENTRY_##symbol] =                                                              \
        (function)(all_calls.are_observed ? observe_##symbol : serve_##symbol);
    BARRIER_COLLECTIVE(COLLECTIVE_ENTRIES)
    DATA_COLLECTIVES(COLLECTIVE_ENTRIES)
    DATA_COLLECTIVES(LARGE_ENTRIES)
}
