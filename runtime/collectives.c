/* The collectives of <coll/coll.h>. Each has three forms that differ only in how they are run. */
#include "runtime/arguments.h"

#define LIST(...) __VA_ARGS__
#define THREE_FORMS(name, parameters, ...)                                                         \
    coll_status coll_##name(LIST parameters)                                                       \
    {                                                                                              \
        return arguments_submit(team, &(arguments){__VA_ARGS__}, BLOCKING, NULL);                  \
    }                                                                                              \
    coll_status coll_i##name(LIST parameters, coll_request **request)                              \
    {                                                                                              \
        return arguments_submit(team, &(arguments){__VA_ARGS__}, NONBLOCKING, request);            \
    }                                                                                              \
    coll_status coll_##name##_init(LIST parameters, coll_request **request)                        \
    {                                                                                              \
        return arguments_submit(team, &(arguments){__VA_ARGS__}, PERSISTENT, request);             \
    }

THREE_FORMS(barrier, (coll_team * team), BARRIER)

THREE_FORMS(bcast, (coll_team * team, void *buffer, size_t count, coll_type type, int root), BCAST,
            .output = buffer, .count = count, .type = type, .root = root)

THREE_FORMS(reduce,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             coll_op op, int root),
            REDUCE, .input = input, .output = output, .count = count, .type = type, .op = op,
            .root = root)

THREE_FORMS(allreduce,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             coll_op op),
            ALLREDUCE, .input = input, .output = output, .count = count, .type = type, .op = op)

THREE_FORMS(reduce_scatter,
            (coll_team * team, const void *input, void *output, const size_t *counts,
             coll_type type, coll_op op),
            REDUCE_SCATTER, .input = input, .output = output, .inputs.counts = counts, .type = type,
            .op = op)

THREE_FORMS(reduce_scatter_block,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             coll_op op),
            REDUCE_SCATTER_BLOCK, .input = input, .output = output, .count = count, .type = type,
            .op = op)

THREE_FORMS(scan,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             coll_op op),
            SCAN, .input = input, .output = output, .count = count, .type = type, .op = op)

THREE_FORMS(exscan,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             coll_op op),
            EXSCAN, .input = input, .output = output, .count = count, .type = type, .op = op)

THREE_FORMS(gather,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             int root),
            GATHER, .input = input, .output = output, .count = count, .type = type, .root = root)

THREE_FORMS(gatherv,
            (coll_team * team, const void *input, size_t count, void *output, const size_t *counts,
             const size_t *offsets, coll_type type, int root),
            GATHERV, .input = input, .count = count, .output = output, .outputs.counts = counts,
            .outputs.offsets = offsets, .type = type, .root = root)

THREE_FORMS(scatter,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type,
             int root),
            SCATTER, .input = input, .output = output, .count = count, .type = type, .root = root)

THREE_FORMS(scatterv,
            (coll_team * team, const void *input, const size_t *counts, const size_t *offsets,
             void *output, size_t count, coll_type type, int root),
            SCATTERV, .input = input, .inputs.counts = counts, .inputs.offsets = offsets,
            .output = output, .count = count, .type = type, .root = root)

THREE_FORMS(allgather,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type),
            ALLGATHER, .input = input, .output = output, .count = count, .type = type)

THREE_FORMS(allgatherv,
            (coll_team * team, const void *input, void *output, const size_t *counts,
             const size_t *offsets, coll_type type),
            ALLGATHERV, .input = input, .output = output, .outputs.counts = counts,
            .outputs.offsets = offsets, .type = type)

THREE_FORMS(alltoall,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type),
            ALLTOALL, .input = input, .output = output, .count = count, .type = type)

THREE_FORMS(alltoallv,
            (coll_team * team, const void *input, const size_t *input_counts,
             const size_t *input_offsets, void *output, const size_t *output_counts,
             const size_t *output_offsets, coll_type type),
            ALLTOALLV, .input = input, .inputs.counts = input_counts,
            .inputs.offsets = input_offsets, .output = output, .outputs.counts = output_counts,
            .outputs.offsets = output_offsets, .type = type)

THREE_FORMS(alltoallw,
            (coll_team * team, const void *input, const size_t *input_counts,
             const size_t *input_offsets, const coll_type *input_types, void *output,
             const size_t *output_counts, const size_t *output_offsets,
             const coll_type *output_types),
            ALLTOALLW, .input = input, .inputs.counts = input_counts,
            .inputs.offsets = input_offsets, .inputs.types = input_types, .output = output,
            .outputs.counts = output_counts, .outputs.offsets = output_offsets,
            .outputs.types = output_types)

THREE_FORMS(neighbor_allgather,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type),
            NEIGHBOR_ALLGATHER, .input = input, .output = output, .count = count, .type = type)

THREE_FORMS(neighbor_allgatherv,
            (coll_team * team, const void *input, size_t count, void *output, const size_t *counts,
             const size_t *offsets, coll_type type),
            NEIGHBOR_ALLGATHERV, .input = input, .output = output, .count = count,
            .outputs.counts = counts, .outputs.offsets = offsets, .type = type)

THREE_FORMS(neighbor_alltoall,
            (coll_team * team, const void *input, void *output, size_t count, coll_type type),
            NEIGHBOR_ALLTOALL, .input = input, .output = output, .count = count, .type = type)

THREE_FORMS(neighbor_alltoallv,
            (coll_team * team, const void *input, const size_t *input_counts,
             const size_t *input_offsets, void *output, const size_t *output_counts,
             const size_t *output_offsets, coll_type type),
            NEIGHBOR_ALLTOALLV, .input = input, .output = output,
            .inputs = {input_counts, input_offsets}, .outputs = {output_counts, output_offsets},
            .type = type)

THREE_FORMS(neighbor_alltoallw,
            (coll_team * team, const void *input, const size_t *input_counts,
             const size_t *input_offsets, const coll_type *input_types, void *output,
             const size_t *output_counts, const size_t *output_offsets,
             const coll_type *output_types),
            NEIGHBOR_ALLTOALLW, .input = input, .output = output,
            .inputs = {input_counts, input_offsets, input_types},
            .outputs = {output_counts, output_offsets, output_types})
