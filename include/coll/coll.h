/* libcoll: collective operations over teams of processes. docs/api.md is the guide. */
#ifndef COLL_COLL_H
#define COLL_COLL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum coll_status {
    COLL_OK = 0,
    COLL_ERROR_ARGUMENT = 1, /* an argument that no other code covers */
    COLL_ERROR_BUFFER = 2,
    COLL_ERROR_COUNT = 3,
    COLL_ERROR_TYPE = 4,
    COLL_ERROR_OP = 5,
    COLL_ERROR_ROOT = 6,
    COLL_ERROR_STATE = 7,   /* the call does not fit the state of the job or request */
    COLL_ERROR_SETTING = 8, /* a setting or tuning table */
    COLL_ERROR_MEMORY = 9,
    COLL_ERROR_SYSTEM = 10,  /* the launcher, the network or the operating system */
    COLL_ERROR_PEER = 11,    /* another rank failed or cannot be reached */
    COLL_ERROR_TIMEOUT = 12, /* the team's timeout ran out */
    COLL_ERROR_MISMATCH = 13 /* the ranks made different calls */
} coll_status;

/* What went wrong in this thread's last failed call. */
const char *coll_error_message(void);
const char *coll_version(void);

/* Element types. A pair is a struct of a value and an int32_t index, for MINLOC and MAXLOC. */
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

/* The type of a record of 1 byte to 1 GiB, for moving and for your own operations. */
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
    COLL_MAXLOC = 12,
    COLL_AVG = 13 /* the sum, divided by the team's size. Integers round towards zero */
};

/* Sets right[i] = left[i] op right[i], where left comes from the lower ranks. It must be
 * associative and must not call libcoll. For a request it may run on libcoll's helper thread. */
typedef void coll_op_function(const void *left, void *right, size_t count, void *context);
coll_status coll_op_create(coll_op_function *function, void *context, int commutative, coll_op *op);
/* Frees an operation. Requests that use it still complete. */
coll_status coll_op_free(coll_op op);

/* Allocates memory that the other ranks of this node can load and store, so that collectives need
 * not copy it first. The block is private if it is short, or if no shared memory can be had. It is
 * aligned to 64 bytes. Returns NULL if out of memory. Any thread may call coll_alloc and coll_free,
 * also before coll_init and after coll_finalize. */
void *coll_alloc(size_t bytes);
/* Frees memory from coll_alloc. Accepts NULL. */
void coll_free(void *memory);

/* A team is an ordered set of the job's ranks. Its members make the same calls in the same order,
 * one thread at a time. Different teams may be used at once. */
typedef struct coll_team coll_team;

/* Joins the job that the launcher started; without one, the process is a job of one rank. */
coll_status coll_init(coll_team **world);
/* coll_init_with joins a job through your own allgather, which gathers `bytes` from each rank into
 * `all`, in rank order, and returns 0 on success. */
typedef int coll_allgather_function(const void *mine, void *all, size_t bytes, void *context);
coll_status coll_init_with(int rank, int size, coll_allgather_function *allgather, void *context,
                           coll_team **world);
/* Every rank calls coll_finalize, with no request active. It frees the world. The process may then
 * join another job with coll_init_with, also if this one has failed. */
coll_status coll_finalize(void);

int coll_team_rank(const coll_team *team);
int coll_team_size(const coll_team *team);
coll_status coll_team_dup(coll_team *team, coll_team **copy);
/* Ranks of one color form a team, ordered by key and then by rank. A negative color gets NULL. */
coll_status coll_team_split(coll_team *team, int color, int key, coll_team **part);
/* Makes a team of these ranks of the parent, in this order. Only they call it, all with the same
 * list. It makes no call on the parent, which may be in use by another thread, or broken. */
coll_status coll_team_create(coll_team *parent, const int *ranks, int count, coll_team **team);
/* Frees a team. Its active requests still complete. */
coll_status coll_team_free(coll_team *team);
/* Sets the team's name in error messages and the report. The first 63 bytes are copied. */
void coll_team_set_name(coll_team *team, const char *name);

/* Sets how long a call may keep this rank waiting without progress before it fails on all members.
 * 0 waits for ever. A new team starts with its parent's timeout, and the world with
 * COLL_TIMEOUT. */
coll_status coll_team_set_timeout(coll_team *team, double seconds);
/* Breaks the team: its running and later calls fail on all members. Any thread may call it. */
coll_status coll_team_abort(coll_team *team);
/* Returns COLL_OK, or why the team is broken. A member's death breaks it. Any thread may call. */
coll_status coll_team_status(coll_team *team);

/* Each collective has three forms. coll_X returns when it is done. coll_iX starts it and gives a
 * request. coll_X_init, which all ranks call together, gives a request to start many times.
 * Buffers are the request's while it is active; arrays of counts are copied at the call. */
typedef struct coll_request coll_request;
coll_status coll_start(coll_request *request);
/* Once a nonblocking request is done, coll_wait and coll_test free it and set it to NULL. A
 * persistent request stays, and can be started again. A NULL request is done. */
coll_status coll_wait(coll_request **request);
coll_status coll_test(coll_request **request, int *done);
/* Frees a request that is not active. */
coll_status coll_request_free(coll_request **request);
/* In place of coll_wait: takes a request of coll_iX over, and sets it to NULL. When the request has
 * ended, `function` gets its status, and coll_error_message() has the reason. The function runs at
 * once if the request has ended already, and otherwise on a thread of libcoll's, which runs one
 * such function at a time. It may call libcoll, except coll_finalize. */
typedef void coll_end_function(coll_status status, void *context);
coll_status coll_request_on_end(coll_request **request, coll_end_function *function, void *context);

/* Point-to-point messages. They are independent of the team's collectives, and any thread may send
 * or receive. A tag is 0 or more. If several messages of one sender match a receive, it gets the
 * one that was sent first. A send of more than COLL_LONGEST_BUFFERED_SEND bytes to another rank
 * ends only once its receive has begun. */
enum { COLL_ANY_SOURCE = -1, COLL_ANY_TAG = -1, COLL_LONGEST_BUFFERED_SEND = 4000 };
typedef struct coll_envelope {
    int source, tag;
    size_t bytes;
} coll_envelope;
coll_status coll_send(coll_team *team, const void *buffer, size_t count, coll_type type,
                      int destination, int tag);
coll_status coll_isend(coll_team *team, const void *buffer, size_t count, coll_type type,
                       int destination, int tag, coll_request **request);
/* The message may be shorter than the buffer. A longer one is dropped, with COLL_ERROR_COUNT.
 * `envelope`, unless it is NULL, describes the message once the receive has ended. */
coll_status coll_recv(coll_team *team, void *buffer, size_t count, coll_type type, int source,
                      int tag, coll_envelope *envelope);
coll_status coll_irecv(coll_team *team, void *buffer, size_t count, coll_type type, int source,
                       int tag, coll_envelope *envelope, coll_request **request);

/* Gives every rank the exact sum of all ranks' values, rounded once to the nearest even. So its
 * bits do not depend on the number of ranks, nor on how the values are divided among them. Field f
 * has this rank's `count` values from values[f * count] on, and its total goes to sums[f]. Unless
 * `factors` is NULL, each value is first multiplied, exactly, by the factor at the same index. */
coll_status coll_exact_sum(coll_team *team, const double *values, const double *factors,
                           size_t count, size_t fields, double *sums);
/* The local parts of an exact sum, which need no job. An accumulator starts as all zeros. Adding
 * the words of up to 2^30 accumulators as integers gives the accumulator of all their values. */
enum { COLL_EXACT_WORDS = 140 };
typedef struct coll_exact {
    int64_t words[COLL_EXACT_WORDS];
} coll_exact;
void coll_exact_add(coll_exact *accumulator, const double *values, const double *factors,
                    size_t count);
double coll_exact_round(const coll_exact *accumulator);

/* Pass COLL_IN_PLACE as the input if this rank's data lies in the output already. In scatter and
 * scatterv, pass it as the root's output, and the root's block stays in the input. */
#define COLL_IN_PLACE ((void *)1)

/* Returns once every rank has entered. */
coll_status coll_barrier(coll_team *team);
coll_status coll_ibarrier(coll_team *team, coll_request **request);
coll_status coll_barrier_init(coll_team *team, coll_request **request);

/* Copies the root's buffer to every rank. */
coll_status coll_bcast(coll_team *team, void *buffer, size_t count, coll_type type, int root);
coll_status coll_ibcast(coll_team *team, void *buffer, size_t count, coll_type type, int root,
                        coll_request **request);
coll_status coll_bcast_init(coll_team *team, void *buffer, size_t count, coll_type type, int root,
                            coll_request **request);

/* Combines all inputs, in rank order, into the root's output. */
coll_status coll_reduce(coll_team *team, const void *input, void *output, size_t count,
                        coll_type type, coll_op op, int root);
coll_status coll_ireduce(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, coll_op op, int root, coll_request **request);
coll_status coll_reduce_init(coll_team *team, const void *input, void *output, size_t count,
                             coll_type type, coll_op op, int root, coll_request **request);

/* Combines all inputs into every output. Every rank gets the same bits. */
coll_status coll_allreduce(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type, coll_op op);
coll_status coll_iallreduce(coll_team *team, const void *input, void *output, size_t count,
                            coll_type type, coll_op op, coll_request **request);
coll_status coll_allreduce_init(coll_team *team, const void *input, void *output, size_t count,
                                coll_type type, coll_op op, coll_request **request);

/* Combines all inputs, and gives rank r the next counts[r] elements of the result. */
coll_status coll_reduce_scatter(coll_team *team, const void *input, void *output,
                                const size_t *counts, coll_type type, coll_op op);
coll_status coll_ireduce_scatter(coll_team *team, const void *input, void *output,
                                 const size_t *counts, coll_type type, coll_op op,
                                 coll_request **request);
coll_status coll_reduce_scatter_init(coll_team *team, const void *input, void *output,
                                     const size_t *counts, coll_type type, coll_op op,
                                     coll_request **request);

/* As reduce_scatter, with count elements for each rank. */
coll_status coll_reduce_scatter_block(coll_team *team, const void *input, void *output,
                                      size_t count, coll_type type, coll_op op);
coll_status coll_ireduce_scatter_block(coll_team *team, const void *input, void *output,
                                       size_t count, coll_type type, coll_op op,
                                       coll_request **request);
coll_status coll_reduce_scatter_block_init(coll_team *team, const void *input, void *output,
                                           size_t count, coll_type type, coll_op op,
                                           coll_request **request);

/* Gives rank r the combination of the inputs of ranks 0 to r. */
coll_status coll_scan(coll_team *team, const void *input, void *output, size_t count,
                      coll_type type, coll_op op);
coll_status coll_iscan(coll_team *team, const void *input, void *output, size_t count,
                       coll_type type, coll_op op, coll_request **request);
coll_status coll_scan_init(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type, coll_op op, coll_request **request);

/* Gives rank r the combination of the inputs before its own. Rank 0's output is left alone. */
coll_status coll_exscan(coll_team *team, const void *input, void *output, size_t count,
                        coll_type type, coll_op op);
coll_status coll_iexscan(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, coll_op op, coll_request **request);
coll_status coll_exscan_init(coll_team *team, const void *input, void *output, size_t count,
                             coll_type type, coll_op op, coll_request **request);

/* Gathers count elements from each rank into the root's output, in rank order. */
coll_status coll_gather(coll_team *team, const void *input, void *output, size_t count,
                        coll_type type, int root);
coll_status coll_igather(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, int root, coll_request **request);
coll_status coll_gather_init(coll_team *team, const void *input, void *output, size_t count,
                             coll_type type, int root, coll_request **request);

/* As gather; the root puts rank r's counts[r] elements at element offsets[r]. */
coll_status coll_gatherv(coll_team *team, const void *input, size_t count, void *output,
                         const size_t *counts, const size_t *offsets, coll_type type, int root);
coll_status coll_igatherv(coll_team *team, const void *input, size_t count, void *output,
                          const size_t *counts, const size_t *offsets, coll_type type, int root,
                          coll_request **request);
coll_status coll_gatherv_init(coll_team *team, const void *input, size_t count, void *output,
                              const size_t *counts, const size_t *offsets, coll_type type, int root,
                              coll_request **request);

/* Sends block r of the root's input, of count elements, to rank r. */
coll_status coll_scatter(coll_team *team, const void *input, void *output, size_t count,
                         coll_type type, int root);
coll_status coll_iscatter(coll_team *team, const void *input, void *output, size_t count,
                          coll_type type, int root, coll_request **request);
coll_status coll_scatter_init(coll_team *team, const void *input, void *output, size_t count,
                              coll_type type, int root, coll_request **request);

/* As scatter; rank r gets the counts[r] elements at element offsets[r]. */
coll_status coll_scatterv(coll_team *team, const void *input, const size_t *counts,
                          const size_t *offsets, void *output, size_t count, coll_type type,
                          int root);
coll_status coll_iscatterv(coll_team *team, const void *input, const size_t *counts,
                           const size_t *offsets, void *output, size_t count, coll_type type,
                           int root, coll_request **request);
coll_status coll_scatterv_init(coll_team *team, const void *input, const size_t *counts,
                               const size_t *offsets, void *output, size_t count, coll_type type,
                               int root, coll_request **request);

/* Gathers count elements from each rank into every rank's output, in rank order. */
coll_status coll_allgather(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type);
coll_status coll_iallgather(coll_team *team, const void *input, void *output, size_t count,
                            coll_type type, coll_request **request);
coll_status coll_allgather_init(coll_team *team, const void *input, void *output, size_t count,
                                coll_type type, coll_request **request);

/* As allgather; rank r's counts[r] elements go to element offsets[r]. */
coll_status coll_allgatherv(coll_team *team, const void *input, void *output, const size_t *counts,
                            const size_t *offsets, coll_type type);
coll_status coll_iallgatherv(coll_team *team, const void *input, void *output, const size_t *counts,
                             const size_t *offsets, coll_type type, coll_request **request);
coll_status coll_allgatherv_init(coll_team *team, const void *input, void *output,
                                 const size_t *counts, const size_t *offsets, coll_type type,
                                 coll_request **request);

/* Block r of the input goes to rank r, and block r of the output comes from it. */
coll_status coll_alltoall(coll_team *team, const void *input, void *output, size_t count,
                          coll_type type);
coll_status coll_ialltoall(coll_team *team, const void *input, void *output, size_t count,
                           coll_type type, coll_request **request);
coll_status coll_alltoall_init(coll_team *team, const void *input, void *output, size_t count,
                               coll_type type, coll_request **request);

/* As alltoall, with a count and an offset in elements for each block. */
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

/* As alltoallv, with a type for each block, and offsets in bytes. */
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

/* Makes a team of the same ranks with a directed graph, for the neighbourhood collectives. Each
 * rank lists those that it receives from and sends to. Between two ranks, the k-th edge out meets
 * the k-th edge in. COLL_NO_RANK has a block that is left alone. Copies of the team keep the graph.
 */
enum { COLL_NO_RANK = -1 };
coll_status coll_team_create_graph(coll_team *team, int source_count, const int *sources,
                                   int destination_count, const int *destinations,
                                   coll_team **graph_team);

/* Sends count elements to every destination. Block i of the output comes from source i. */
coll_status coll_neighbor_allgather(coll_team *team, const void *input, void *output, size_t count,
                                    coll_type type);
coll_status coll_ineighbor_allgather(coll_team *team, const void *input, void *output, size_t count,
                                     coll_type type, coll_request **request);
coll_status coll_neighbor_allgather_init(coll_team *team, const void *input, void *output,
                                         size_t count, coll_type type, coll_request **request);

/* As neighbor_allgather; source i's counts[i] elements go to element offsets[i]. */
coll_status coll_neighbor_allgatherv(coll_team *team, const void *input, size_t count, void *output,
                                     const size_t *counts, const size_t *offsets, coll_type type);
coll_status coll_ineighbor_allgatherv(coll_team *team, const void *input, size_t count,
                                      void *output, const size_t *counts, const size_t *offsets,
                                      coll_type type, coll_request **request);
coll_status coll_neighbor_allgatherv_init(coll_team *team, const void *input, size_t count,
                                          void *output, const size_t *counts, const size_t *offsets,
                                          coll_type type, coll_request **request);

/* Block i of the input goes to destination i, and block i of the output comes from source i. */
coll_status coll_neighbor_alltoall(coll_team *team, const void *input, void *output, size_t count,
                                   coll_type type);
coll_status coll_ineighbor_alltoall(coll_team *team, const void *input, void *output, size_t count,
                                    coll_type type, coll_request **request);
coll_status coll_neighbor_alltoall_init(coll_team *team, const void *input, void *output,
                                        size_t count, coll_type type, coll_request **request);

/* As neighbor_alltoall, with a count and an offset in elements for each block. */
coll_status coll_neighbor_alltoallv(coll_team *team, const void *input, const size_t *input_counts,
                                    const size_t *input_offsets, void *output,
                                    const size_t *output_counts, const size_t *output_offsets,
                                    coll_type type);
coll_status coll_ineighbor_alltoallv(coll_team *team, const void *input, const size_t *input_counts,
                                     const size_t *input_offsets, void *output,
                                     const size_t *output_counts, const size_t *output_offsets,
                                     coll_type type, coll_request **request);
coll_status coll_neighbor_alltoallv_init(coll_team *team, const void *input,
                                         const size_t *input_counts, const size_t *input_offsets,
                                         void *output, const size_t *output_counts,
                                         const size_t *output_offsets, coll_type type,
                                         coll_request **request);

/* As neighbor_alltoallv, with a type for each block, and offsets in bytes. */
coll_status coll_neighbor_alltoallw(coll_team *team, const void *input, const size_t *input_counts,
                                    const size_t *input_offsets, const coll_type *input_types,
                                    void *output, const size_t *output_counts,
                                    const size_t *output_offsets, const coll_type *output_types);
coll_status coll_ineighbor_alltoallw(coll_team *team, const void *input, const size_t *input_counts,
                                     const size_t *input_offsets, const coll_type *input_types,
                                     void *output, const size_t *output_counts,
                                     const size_t *output_offsets, const coll_type *output_types,
                                     coll_request **request);
coll_status coll_neighbor_alltoallw_init(coll_team *team, const void *input,
                                         const size_t *input_counts, const size_t *input_offsets,
                                         const coll_type *input_types, void *output,
                                         const size_t *output_counts, const size_t *output_offsets,
                                         const coll_type *output_types, coll_request **request);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
