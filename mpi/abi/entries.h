/* Lists every MPI function that libcoll intercepts under any ABI, as X-macros. Each such function
 * is an "entry". mpi/preload/ expands the lists to export the functions, and mpi/calls/ expands
 * them to serve the calls, after abi.h has narrowed them to one ABI. Both index their tables by the
 * enum at the end, so the two must be built from the same lists. */
#ifndef MPI_ABI_ENTRIES_H
#define MPI_ABI_ENTRIES_H

/* Stands for an argument of any type under any MPI's ABI, as each fills one register or stack
 * slot. */
typedef void *word;
typedef void (*function)(void);

#define WORDS_1(T) T a
#define WORDS_2(T) WORDS_1(T), T b
#define WORDS_3(T) WORDS_2(T), T c
#define WORDS_4(T) WORDS_3(T), T d
#define WORDS_5(T) WORDS_4(T), T e
#define WORDS_6(T) WORDS_5(T), T f
#define WORDS_7(T) WORDS_6(T), T g
#define WORDS_8(T) WORDS_7(T), T h
#define WORDS_9(T) WORDS_8(T), T i
#define WORDS_10(T) WORDS_9(T), T j
#define WORDS_11(T) WORDS_10(T), T k
#define WORDS_12(T) WORDS_11(T), T l
#define WORDS_13(T) WORDS_12(T), T m
#define MORE_0(T)
#define MORE_1(T) , T x
#define MORE_2(T) MORE_1(T), T y
#define MORE_3(T) MORE_2(T), T z
/* Expands to a list of words + more parameters (if T is word) or arguments (if T is empty). The
 * first `words` are named a, b, c and so on, and the `more` that follow are named x, y and z. */
#define WORDS(T, words, more) WORDS_##words(T) MORE_##more(T)
/* Calls a function with the caller's own WORDS. */
#define CALL_WITH_WORDS(pointer, words, more)                                                      \
    ((int (*)(WORDS(word, words, more)))(pointer))(WORDS(, words, more))

/* clang-format off */

/* X(collective, Name, name, number of arguments of the blocking form) */
#define BARRIER_COLLECTIVE(X) X(BARRIER, Barrier, barrier, 1)
#define DATA_COLLECTIVES(X)                                                \
    X(BCAST, Bcast, bcast, 5)                                              \
    X(REDUCE, Reduce, reduce, 7)                                           \
    X(ALLREDUCE, Allreduce, allreduce, 6)                                  \
    X(REDUCE_SCATTER, Reduce_scatter, reduce_scatter, 6)                   \
    X(REDUCE_SCATTER_BLOCK, Reduce_scatter_block, reduce_scatter_block, 6) \
    X(SCAN, Scan, scan, 6)                                                 \
    X(EXSCAN, Exscan, exscan, 6)                                           \
    X(GATHER, Gather, gather, 8)                                           \
    X(GATHERV, Gatherv, gatherv, 9)                                        \
    X(SCATTER, Scatter, scatter, 8)                                        \
    X(SCATTERV, Scatterv, scatterv, 9)                                     \
    X(ALLGATHER, Allgather, allgather, 7)                                  \
    X(ALLGATHERV, Allgatherv, allgatherv, 8)                               \
    X(ALLTOALL, Alltoall, alltoall, 7)                                     \
    X(ALLTOALLV, Alltoallv, alltoallv, 9)                                  \
    X(ALLTOALLW, Alltoallw, alltoallw, 9)                                  \
    X(NEIGHBOR_ALLGATHER, Neighbor_allgather, neighbor_allgather, 7)       \
    X(NEIGHBOR_ALLGATHERV, Neighbor_allgatherv, neighbor_allgatherv, 8)    \
    X(NEIGHBOR_ALLTOALL, Neighbor_alltoall, neighbor_alltoall, 7)          \
    X(NEIGHBOR_ALLTOALLV, Neighbor_alltoallv, neighbor_alltoallv, 9)       \
    X(NEIGHBOR_ALLTOALLW, Neighbor_alltoallw, neighbor_alltoallw, 9)

/* X(Name, name, number of arguments, the argument that receives the new communicator, its
 * `origin`) */
#define CONSTRUCTORS(X)                                                       \
    X(Comm_dup, comm_dup, 2, b, AS_COPY)                                      \
    X(Comm_dup_with_info, comm_dup_with_info, 3, c, AS_COPY)                  \
    X(Comm_create, comm_create, 3, c, AS_PART)                                \
    X(Comm_create_group, comm_create_group, 4, d, BY_MEMBERS)                 \
    X(Comm_split, comm_split, 4, d, AS_PART)                                  \
    X(Comm_split_type, comm_split_type, 5, e, AS_PART)                        \
    X(Intercomm_merge, intercomm_merge, 3, c, BY_MEMBERS)                     \
    X(Cart_create, cart_create, 6, f, AS_PART)                                \
    X(Cart_sub, cart_sub, 3, c, AS_PART)                                      \
    X(Graph_create, graph_create, 6, f, AS_PART)                              \
    X(Dist_graph_create, dist_graph_create, 9, i, AS_PART)                    \
    X(Dist_graph_create_adjacent, dist_graph_create_adjacent, 10, j, AS_PART)

/* X(Name, name, number of arguments) */
#define NONBLOCKING_CONSTRUCTORS(X)                \
    X(Comm_idup, comm_idup, 3)                     \
    X(Comm_idup_with_info, comm_idup_with_info, 4)
#define COMMUNICATOR_CALLS(X)              \
    X(Comm_free, comm_free, 1)             \
    X(Comm_disconnect, comm_disconnect, 1)
#define REQUEST_CALLS(X)                                   \
    X(Wait, wait, 2)                                       \
    X(Waitall, waitall, 3)                                 \
    X(Waitany, waitany, 4)                                 \
    X(Waitsome, waitsome, 5)                               \
    X(Test, test, 3)                                       \
    X(Testall, testall, 4)                                 \
    X(Testany, testany, 5)                                 \
    X(Testsome, testsome, 5)                               \
    X(Request_get_status, request_get_status, 3)           \
    X(Request_get_status_all, request_get_status_all, 4)   \
    X(Request_get_status_any, request_get_status_any, 5)   \
    X(Request_get_status_some, request_get_status_some, 5) \
    X(Start, start, 1)                                     \
    X(Startall, startall, 2)                               \
    X(Request_free, request_free, 1)

/* The MPI-IO calls that the report times. Each is X(name, number of arguments, the report's row, its
 * `file_access`, ...), and a transfer adds the arguments that hold its count and its datatype. The
 * two halves of a split collective share a row. */
#define FILE_TRANSFERS_BY(X, verb)                                      \
    X(verb, 5, verb, FILE_INDEPENDENT, c, d)                            \
    X(verb##_at, 6, verb##_at, FILE_INDEPENDENT, d, e)                  \
    X(verb##_shared, 5, verb##_shared, FILE_INDEPENDENT, c, d)          \
    X(verb##_all, 5, verb##_all, FILE_COLLECTIVE, c, d)                 \
    X(verb##_at_all, 6, verb##_at_all, FILE_COLLECTIVE, d, e)           \
    X(verb##_ordered, 5, verb##_ordered, FILE_COLLECTIVE, c, d)         \
    X(verb##_all_begin, 4, verb##_all_begin, FILE_COLLECTIVE, c, d)     \
    X(verb##_at_all_begin, 5, verb##_at_all_begin, FILE_COLLECTIVE, d, e)   \
    X(verb##_ordered_begin, 4, verb##_ordered_begin, FILE_COLLECTIVE, c, d) \
    X(i##verb, 5, i##verb, FILE_NONBLOCKING, c, d)                      \
    X(i##verb##_at, 6, i##verb##_at, FILE_NONBLOCKING, d, e)            \
    X(i##verb##_shared, 5, i##verb##_shared, FILE_NONBLOCKING, c, d)    \
    X(i##verb##_all, 5, i##verb##_all, FILE_NONBLOCKING, c, d)          \
    X(i##verb##_at_all, 6, i##verb##_at_all, FILE_NONBLOCKING, d, e)
#define FILE_TRANSFERS(X) FILE_TRANSFERS_BY(X, read) FILE_TRANSFERS_BY(X, write)
#define FILE_SPLIT_ENDS_BY(X, verb)                                 \
    X(verb##_all_end, 3, verb##_all_begin, FILE_SPLIT_END)          \
    X(verb##_at_all_end, 3, verb##_at_all_begin, FILE_SPLIT_END)    \
    X(verb##_ordered_end, 3, verb##_ordered_begin, FILE_SPLIT_END)
#define FILE_CALLS_WITHOUT_DATA(X)                           \
    FILE_SPLIT_ENDS_BY(X, read) FILE_SPLIT_ENDS_BY(X, write) \
    X(open, 5, open, FILE_COLLECTIVE)                        \
    X(close, 1, close, FILE_COLLECTIVE)                      \
    X(sync, 1, sync, FILE_COLLECTIVE)                        \
    X(set_view, 6, set_view, FILE_COLLECTIVE)                \
    X(set_size, 2, set_size, FILE_COLLECTIVE)                \
    X(set_info, 2, set_info, FILE_COLLECTIVE)                \
    X(set_atomicity, 2, set_atomicity, FILE_COLLECTIVE)      \
    X(preallocate, 2, preallocate, FILE_COLLECTIVE)          \
    X(seek_shared, 3, seek_shared, FILE_COLLECTIVE)          \
    X(get_size, 2, get_size, FILE_INDEPENDENT)               \
    X(delete, 2, delete, FILE_INDEPENDENT)

/* Calls that are entries only so that the report can time them: X(Name, name, number of arguments).
 * Those of the lists that end in _WITH_COUNTS have a large-count form too. */
#define TIMED_MESSAGES_WITH_COUNTS(X)                                                        \
    X(Bsend, bsend, 6) X(Rsend, rsend, 6) X(Sendrecv_replace, sendrecv_replace, 9)           \
    X(Isend, isend, 7) X(Issend, issend, 7) X(Ibsend, ibsend, 7) X(Irsend, irsend, 7)        \
    X(Irecv, irecv, 7) X(Mrecv, mrecv, 5) X(Imrecv, imrecv, 5)                               \
    X(Isendrecv, isendrecv, 12) X(Isendrecv_replace, isendrecv_replace, 9)
#define ONE_SIDED_WITH_COUNTS(X)                                                             \
    X(Put, put, 8) X(Get, get, 8) X(Accumulate, accumulate, 9)                               \
    X(Get_accumulate, get_accumulate, 12) X(Rput, rput, 9) X(Rget, rget, 9)                  \
    X(Raccumulate, raccumulate, 10) X(Rget_accumulate, rget_accumulate, 13)                  \
    X(Win_create, win_create, 6) X(Win_allocate, win_allocate, 6)                            \
    X(Win_allocate_shared, win_allocate_shared, 6)
#define ONE_SIDED_WITHOUT_COUNTS(X)                                                          \
    X(Fetch_and_op, fetch_and_op, 7) X(Compare_and_swap, compare_and_swap, 7)                \
    X(Win_create_dynamic, win_create_dynamic, 3) X(Win_free, win_free, 1)                    \
    X(Win_fence, win_fence, 2) X(Win_post, win_post, 3) X(Win_start, win_start, 3)           \
    X(Win_complete, win_complete, 1) X(Win_wait, win_wait, 1) X(Win_test, win_test, 2)       \
    X(Win_lock, win_lock, 4) X(Win_unlock, win_unlock, 2) X(Win_lock_all, win_lock_all, 2)   \
    X(Win_unlock_all, win_unlock_all, 1) X(Win_sync, win_sync, 1) X(Win_flush, win_flush, 2) \
    X(Win_flush_all, win_flush_all, 1) X(Win_flush_local, win_flush_local, 2)                \
    X(Win_flush_local_all, win_flush_local_all, 1)

/* Expands X for each Fortran symbol of a call whose binding may bypass the C MPI_* function. */
#define IN_FORTRAN(X, name, ...) X(mpi_##name##_, __VA_ARGS__) X(mpi_##name##_f08_, __VA_ARGS__)
/* The collectives whose Fortran bindings may bypass the C MPI_* function. */
#define FORTRAN_COLLECTIVES(X) BARRIER_COLLECTIVE(X) DATA_COLLECTIVES(X)
/* Keeps its arguments if persistent collectives may have MPIX_ names. */
#define IF_MPIX_PERSISTENT(...) __VA_ARGS__

/* The lists below expand to ENTRY(symbol, words, more). Whoever uses a list defines ENTRY first. */
#define COLLECTIVE_ENTRIES(kind, Name, name, words)              \
    ENTRY(MPI_##Name, words, 0) ENTRY(MPI_I##name, words, 1)     \
    ENTRY(MPI_##Name##_init, words, 2) IF_MPIX_PERSISTENT(ENTRY(MPIX_##Name##_init, words, 2))
#define LARGE_ENTRIES(kind, Name, name, words)                           \
    ENTRY(MPI_##Name##_c, words, 0) ENTRY(MPI_I##name##_c, words, 1)     \
    ENTRY(MPI_##Name##_init_c, words, 2)
#define FORTRAN_COLLECTIVE_ENTRIES(kind, Name, name, words)                  \
    IN_FORTRAN(ENTRY, name, words, 1) IN_FORTRAN(ENTRY, i##name, words, 2)   \
    IN_FORTRAN(ENTRY, name##_init, words, 3)
#define CALL_ENTRIES(Name, name, words) ENTRY(MPI_##Name, words, 0) IN_FORTRAN(ENTRY, name, words, 1)
#define CONSTRUCTOR_ENTRIES(Name, name, words, made, origin) CALL_ENTRIES(Name, name, words)

/* Point-to-point calls that would stall a pending collective, unless the host calls libcoll back. */
#define TRANSFER_ENTRIES(suffix)                                          \
    ENTRY(MPI_Send##suffix, 6, 0) ENTRY(MPI_Ssend##suffix, 6, 0)          \
    ENTRY(MPI_Recv##suffix, 7, 0) ENTRY(MPI_Sendrecv##suffix, 12, 0)
#define MESSAGE_ENTRIES                                                   \
    TRANSFER_ENTRIES() TRANSFER_ENTRIES(_c)                               \
    CALL_ENTRIES(Probe, probe, 4) CALL_ENTRIES(Mprobe, mprobe, 5)         \
    CALL_ENTRIES(Iprobe, iprobe, 5) CALL_ENTRIES(Improbe, improbe, 6)
#define MEMORY_ENTRIES                                                    \
    ENTRY(MPI_Alloc_mem, 3, 0) CALL_ENTRIES(Free_mem, free_mem, 1)
#define REQUEST_ENTRIES REQUEST_CALLS(CALL_ENTRIES)
#define COMMUNICATOR_ENTRIES                                                      \
    CONSTRUCTORS(CONSTRUCTOR_ENTRIES) COMMUNICATOR_CALLS(CALL_ENTRIES)            \
    NONBLOCKING_CONSTRUCTORS(CALL_ENTRIES)
/* The calls that all members of a communicator must make through libcoll, if one does. */
#define JOINT_ENTRIES                                                             \
    BARRIER_COLLECTIVE(COLLECTIVE_ENTRIES) DATA_COLLECTIVES(COLLECTIVE_ENTRIES)   \
    DATA_COLLECTIVES(LARGE_ENTRIES)                                               \
    FORTRAN_COLLECTIVES(FORTRAN_COLLECTIVE_ENTRIES) COMMUNICATOR_ENTRIES

#define COUNTED_CALL_ENTRIES(Name, name, words) \
    CALL_ENTRIES(Name, name, words) ENTRY(MPI_##Name##_c, words, 0)
#define TIMED_MESSAGE_ENTRIES                                                     \
    TIMED_MESSAGES_WITH_COUNTS(COUNTED_CALL_ENTRIES)                              \
    IN_FORTRAN(ENTRY, send, 6, 1) IN_FORTRAN(ENTRY, ssend, 6, 1)                  \
    IN_FORTRAN(ENTRY, recv, 7, 1) IN_FORTRAN(ENTRY, sendrecv, 12, 1)
#define ONE_SIDED_ENTRIES \
    ONE_SIDED_WITH_COUNTS(COUNTED_CALL_ENTRIES) ONE_SIDED_WITHOUT_COUNTS(CALL_ENTRIES)
/* MPI-IO calls are entries under their PMPI_ names too. Fortran's bindings call those, and so does
 * an I/O profiler in front of libcoll. */
#define FILE_CALL_ENTRIES(name, words, ...) \
    ENTRY(MPI_File_##name, words, 0) ENTRY(PMPI_File_##name, words, 0)
#define FILE_TRANSFER_ENTRIES(name, words, ...) \
    FILE_CALL_ENTRIES(name, words, 0) FILE_CALL_ENTRIES(name##_c, words, 0)
#define FILE_ENTRIES FILE_TRANSFERS(FILE_TRANSFER_ENTRIES) FILE_CALLS_WITHOUT_DATA(FILE_CALL_ENTRIES)

#define SERVED_ENTRIES                                                                  \
    JOINT_ENTRIES ENTRY(MPI_Comm_set_name, 2, 0) IN_FORTRAN(ENTRY, comm_set_name, 2, 2) \
    REQUEST_ENTRIES MESSAGE_ENTRIES MEMORY_ENTRIES                                      \
    TIMED_MESSAGE_ENTRIES ONE_SIDED_ENTRIES FILE_ENTRIES
#define INIT_ENTRIES                                     \
    ENTRY(MPI_Init, 2, 0) ENTRY(MPI_Init_thread, 4, 0)   \
    IN_FORTRAN(ENTRY, init, 1, 0) IN_FORTRAN(ENTRY, init_thread, 3, 0)

#define ENTRY(symbol, words, more) ENTRY_##symbol,
typedef enum entry { SERVED_ENTRIES ENTRIES } entry;
#undef ENTRY

/* clang-format on */

#endif
