/* The header of release 0.1.0, without its comments. It never changes. */
#ifndef COLL_COLL_H
#define COLL_COLL_H
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
typedef enum coll_status {
    COLL_OK = 0,
    COLL_ERROR_ARGUMENT = 1,
    COLL_ERROR_BUFFER = 2,
    COLL_ERROR_COUNT = 3,
    COLL_ERROR_TYPE = 4,
    COLL_ERROR_OP = 5,
    COLL_ERROR_ROOT = 6,
    COLL_ERROR_STATE = 7,
    COLL_ERROR_SETTING = 8,
    COLL_ERROR_MEMORY = 9,
    COLL_ERROR_SYSTEM = 10,
    COLL_ERROR_PEER = 11,
    COLL_ERROR_TIMEOUT = 12,
    COLL_ERROR_MISMATCH = 13
} coll_status;
const char *coll_error_message(void);
const char *coll_version(void);
typedef int coll_type;
enum {
    COLL_BYTE = 1,
    COLL_BOOL = 2,
    COLL_INT8 = 3,
    COLL_UINT8 = 4,
    COLL_INT16 = 5,
    COLL_UINT16 = 6,
    COLL_INT32 = 7,
    COLL_UINT32 = 8,
    COLL_INT64 = 9,
    COLL_UINT64 = 10,
    COLL_HALF = 11,
    COLL_BFLOAT16 = 12,
    COLL_FLOAT = 13,
    COLL_DOUBLE = 14,
    COLL_LONG_DOUBLE = 15,
    COLL_FLOAT_COMPLEX = 16,
    COLL_DOUBLE_COMPLEX = 17,
    COLL_LONG_DOUBLE_COMPLEX = 18,
    COLL_INT16_PAIR = 19,
    COLL_INT32_PAIR = 20,
    COLL_INT64_PAIR = 21,
    COLL_FLOAT_PAIR = 22,
    COLL_DOUBLE_PAIR = 23,
    COLL_LONG_DOUBLE_PAIR = 24
};
coll_type coll_type_record(size_t bytes);
typedef int coll_op;
enum {
    COLL_SUM = 1,
    COLL_PROD = 2,
    COLL_MIN = 3,
    COLL_MAX = 4,
    COLL_LAND = 5,
    COLL_LOR = 6,
    COLL_LXOR = 7,
    COLL_BAND = 8,
    COLL_BOR = 9,
    COLL_BXOR = 10,
    COLL_MINLOC = 11,
    COLL_MAXLOC = 12
};
typedef void coll_op_function(const void *left, void *right, size_t count, void *context);
coll_status coll_op_create(coll_op_function *function, void *context, int commutative, coll_op *op);
coll_status coll_op_free(coll_op op);
typedef struct coll_team coll_team;
coll_status coll_init(coll_team **world);
typedef int coll_allgather_function(const void *mine, void *all, size_t bytes, void *context);
coll_status coll_init_with(int rank, int size, coll_allgather_function *allgather, void *context,
                           coll_team **world);
coll_status coll_finalize(void);
int coll_team_rank(const coll_team *team);
int coll_team_size(const coll_team *team);
coll_status coll_team_dup(coll_team *team, coll_team **copy);
coll_status coll_team_split(coll_team *team, int color, int key, coll_team **part);
coll_status coll_team_free(coll_team *team);
typedef struct coll_request coll_request;
coll_status coll_start(coll_request *request);
coll_status coll_wait(coll_request **request);
coll_status coll_test(coll_request **request, int *done);
coll_status coll_request_free(coll_request **request);
#define COLL_IN_PLACE ((void *)1)
coll_status coll_barrier(coll_team *team);
coll_status coll_ibarrier(coll_team *team, coll_request **request);
coll_status coll_barrier_init(coll_team *team, coll_request **request);
coll_status coll_bcast(coll_team *team, void *buffer, size_t count, coll_type type, int root);
coll_status coll_ibcast(coll_team *team, void *buffer, size_t count, coll_type type, int root,
                        coll_request **request);
coll_status coll_bcast_init(coll_team *team, void *buffer, size_t count, coll_type type, int root,
                            coll_request **request);
coll_status coll_reduce(coll_team *team, const void *input, void *output, size_t count,
                        coll_type type, coll_op op, int root);
coll_status coll_ireduce(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, coll_op op, int root, coll_request **request);
coll_status coll_reduce_init(coll_team *team, const void *input, void *output, size_t count,
                             coll_type type, coll_op op, int root, coll_request **request);
coll_status coll_allreduce(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type, coll_op op);
coll_status coll_iallreduce(coll_team *team, const void *input, void *output, size_t count,
                            coll_type type, coll_op op, coll_request **request);
coll_status coll_allreduce_init(coll_team *team, const void *input, void *output, size_t count,
                                coll_type type, coll_op op, coll_request **request);
coll_status coll_reduce_scatter(coll_team *team, const void *input, void *output,
                                const size_t *counts, coll_type type, coll_op op);
coll_status coll_ireduce_scatter(coll_team *team, const void *input, void *output,
                                 const size_t *counts, coll_type type, coll_op op,
                                 coll_request **request);
coll_status coll_reduce_scatter_init(coll_team *team, const void *input, void *output,
                                     const size_t *counts, coll_type type, coll_op op,
                                     coll_request **request);
coll_status coll_reduce_scatter_block(coll_team *team, const void *input, void *output,
                                      size_t count, coll_type type, coll_op op);
coll_status coll_ireduce_scatter_block(coll_team *team, const void *input, void *output,
                                       size_t count, coll_type type, coll_op op,
                                       coll_request **request);
coll_status coll_reduce_scatter_block_init(coll_team *team, const void *input, void *output,
                                           size_t count, coll_type type, coll_op op,
                                           coll_request **request);
coll_status coll_scan(coll_team *team, const void *input, void *output, size_t count,
                      coll_type type, coll_op op);
coll_status coll_iscan(coll_team *team, const void *input, void *output, size_t count,
                       coll_type type, coll_op op, coll_request **request);
coll_status coll_scan_init(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type, coll_op op, coll_request **request);
coll_status coll_exscan(coll_team *team, const void *input, void *output, size_t count,
                        coll_type type, coll_op op);
coll_status coll_iexscan(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, coll_op op, coll_request **request);
coll_status coll_exscan_init(coll_team *team, const void *input, void *output, size_t count,
                             coll_type type, coll_op op, coll_request **request);
coll_status coll_gather(coll_team *team, const void *input, void *output, size_t count,
                        coll_type type, int root);
coll_status coll_igather(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, int root, coll_request **request);
coll_status coll_gather_init(coll_team *team, const void *input, void *output, size_t count,
                             coll_type type, int root, coll_request **request);
coll_status coll_gatherv(coll_team *team, const void *input, size_t count, void *output,
                         const size_t *counts, const size_t *offsets, coll_type type, int root);
coll_status coll_igatherv(coll_team *team, const void *input, size_t count, void *output,
                          const size_t *counts, const size_t *offsets, coll_type type, int root,
                          coll_request **request);
coll_status coll_gatherv_init(coll_team *team, const void *input, size_t count, void *output,
                              const size_t *counts, const size_t *offsets, coll_type type, int root,
                              coll_request **request);
coll_status coll_scatter(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, int root);
coll_status coll_iscatter(coll_team *team, const void *input, void *output, size_t count,
                          coll_type type, int root, coll_request **request);
coll_status coll_scatter_init(coll_team *team, const void *input, void *output, size_t count,
                              coll_type type, int root, coll_request **request);
coll_status coll_scatterv(coll_team *team, const void *input, const size_t *counts,
                          const size_t *offsets, void *output, size_t count, coll_type type,
                          int root);
coll_status coll_iscatterv(coll_team *team, const void *input, const size_t *counts,
                           const size_t *offsets, void *output, size_t count, coll_type type,
                           int root, coll_request **request);
coll_status coll_scatterv_init(coll_team *team, const void *input, const size_t *counts,
                               const size_t *offsets, void *output, size_t count, coll_type type,
                               int root, coll_request **request);
coll_status coll_allgather(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type);
coll_status coll_iallgather(coll_team *team, const void *input, void *output, size_t count,
                            coll_type type, coll_request **request);
coll_status coll_allgather_init(coll_team *team, const void *input, void *output, size_t count,
                                coll_type type, coll_request **request);
coll_status coll_allgatherv(coll_team *team, const void *input, void *output, const size_t *counts,
                            const size_t *offsets, coll_type type);
coll_status coll_iallgatherv(coll_team *team, const void *input, void *output, const size_t *counts,
                             const size_t *offsets, coll_type type, coll_request **request);
coll_status coll_allgatherv_init(coll_team *team, const void *input, void *output,
                                 const size_t *counts, const size_t *offsets, coll_type type,
                                 coll_request **request);
coll_status coll_alltoall(coll_team *team, const void *input, void *output, size_t count,
                          coll_type type);
coll_status coll_ialltoall(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type, coll_request **request);
coll_status coll_alltoall_init(coll_team *team, const void *input, void *output, size_t count,
                               coll_type type, coll_request **request);
coll_status coll_alltoallv(coll_team *team, const void *input, const size_t *input_counts,
                           const size_t *input_offsets, void *output, const size_t *output_counts,
                           const size_t *output_offsets, coll_type type);
coll_status coll_ialltoallv(coll_team *team, const void *input, const size_t *input_counts,
                            const size_t *input_offsets, void *output, const size_t *output_counts,
                            const size_t *output_offsets, coll_type type, coll_request **request);
coll_status coll_alltoallv_init(coll_team *team, const void *input, const size_t *input_counts,
                                const size_t *input_offsets, void *output,
                                const size_t *output_counts, const size_t *output_offsets,
                                coll_type type, coll_request **request);
coll_status coll_alltoallw(coll_team *team, const void *input, const size_t *input_counts,
                           const size_t *input_offsets, const coll_type *input_types, void *output,
                           const size_t *output_counts, const size_t *output_offsets,
                           const coll_type *output_types);
coll_status coll_ialltoallw(coll_team *team, const void *input, const size_t *input_counts,
                            const size_t *input_offsets, const coll_type *input_types, void *output,
                            const size_t *output_counts, const size_t *output_offsets,
                            const coll_type *output_types, coll_request **request);
coll_status coll_alltoallw_init(coll_team *team, const void *input, const size_t *input_counts,
                                const size_t *input_offsets, const coll_type *input_types,
                                void *output, const size_t *output_counts,
                                const size_t *output_offsets, const coll_type *output_types,
                                coll_request **request);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
