/* The list of all algorithms, and their declarations. registry.c builds its table from the list,
 * and each algorithm's file includes this header. A new algorithm needs one line here; see
 * docs/internals/adding-an-algorithm.md. */
#ifndef ALGORITHMS_CATALOGUE_H
#define ALGORITHMS_CATALOGUE_H

#include "algorithms/call/algorithm.h"

/* X(algorithm, the collectives that it serves, other family names that it answers to...) */
#define CATALOGUE(X)                                                                               \
    X(barrier_binomial, ONE(BARRIER), NULL)                                                        \
    X(barrier_recursive_doubling, ONE(BARRIER), "rabenseifner")                                    \
    X(barrier_ring, ONE(BARRIER), NULL)                                                            \
    X(barrier_two_level, ONE(BARRIER), NULL)                                                       \
    X(bcast_binomial, ONE(BCAST), NULL)                                                            \
    X(bcast_recursive_doubling, ONE(BCAST), NULL)                                                  \
    X(bcast_rabenseifner, ONE(BCAST), NULL)                                                        \
    X(bcast_ring, ONE(BCAST), NULL)                                                                \
    X(bcast_two_level, ONE(BCAST), NULL)                                                           \
    X(reduce_binomial, ONE(REDUCE), NULL)                                                          \
    X(reduce_recursive_doubling, ONE(REDUCE), NULL)                                                \
    X(reduce_rabenseifner, ONE(REDUCE), NULL)                                                      \
    X(reduce_ring, ONE(REDUCE), NULL)                                                              \
    X(reduce_circulant, ONE(REDUCE), NULL)                                                         \
    X(reduce_linear, ONE(REDUCE), NULL)                                                            \
    X(reduce_two_level, ONE(REDUCE), NULL)                                                         \
    X(allreduce_binomial, ONE(ALLREDUCE), NULL)                                                    \
    X(allreduce_recursive_doubling, ONE(ALLREDUCE), NULL)                                          \
    X(allreduce_rabenseifner, ONE(ALLREDUCE), NULL)                                                \
    X(allreduce_ring, ONE(ALLREDUCE), NULL)                                                        \
    X(allreduce_circulant, ONE(ALLREDUCE), NULL)                                                   \
    X(allreduce_linear, ONE(ALLREDUCE), NULL)                                                      \
    X(allreduce_two_level, ONE(ALLREDUCE), NULL)                                                   \
    X(reduce_scatter_binomial, REDUCE_SCATTERS, NULL)                                              \
    X(reduce_scatter_recursive_doubling, REDUCE_SCATTERS, NULL)                                    \
    X(reduce_scatter_rabenseifner, REDUCE_SCATTERS, NULL)                                          \
    X(reduce_scatter_ring, REDUCE_SCATTERS, NULL)                                                  \
    X(reduce_scatter_circulant, REDUCE_SCATTERS, NULL)                                             \
    X(reduce_scatter_linear, REDUCE_SCATTERS, NULL)                                                \
    X(reduce_scatter_two_level, REDUCE_SCATTERS, NULL)                                             \
    X(scan_binomial, SCANS, "rabenseifner")                                                        \
    X(scan_recursive_doubling, SCANS, NULL)                                                        \
    X(scan_ring, SCANS, NULL)                                                                      \
    X(scan_two_level, SCANS, NULL)                                                                 \
    X(gather_binomial, GATHERS, "recursive_doubling", "rabenseifner")                              \
    X(gather_ring, GATHERS, NULL)                                                                  \
    X(gather_two_level, ONE(GATHER), NULL)                                                         \
    X(scatter_binomial, SCATTERS, "recursive_doubling", "rabenseifner")                            \
    X(scatter_ring, SCATTERS, NULL)                                                                \
    X(scatter_two_level, ONE(SCATTER), NULL)                                                       \
    X(allgather_binomial, ALLGATHERS, NULL)                                                        \
    X(allgather_recursive_doubling, ALLGATHERS, "rabenseifner")                                    \
    X(allgather_ring, ALLGATHERS, NULL)                                                            \
    X(allgather_circulant, ALLGATHERS, NULL)                                                       \
    X(allgather_two_level, ALLGATHERS, NULL)                                                       \
    X(alltoall_recursive_doubling, ALLTOALLS, "binomial")                                          \
    X(alltoall_ring, ALLTOALLS, "rabenseifner")                                                    \
    X(alltoall_two_level, ONE(ALLTOALL), NULL)                                                     \
    X(any_linear, ONE(BCAST) | GATHERS | SCATTERS | ALLGATHERS | ALLTOALLS, NULL)                  \
    X(hidden_sizes_two_level, ONE(GATHERV) | ONE(SCATTERV) | ONE(ALLTOALLV) | ONE(ALLTOALLW),      \
      NULL)                                                                                        \
    X(neighbor_two_level, NEIGHBORS, NULL)                                                         \
    X(neighbor_linear, NEIGHBORS, NULL)                                                            \
    X(neighbor_combining, NEIGHBORS, NULL)

#define DECLARE_ALGORITHM(name, ...) extern const algorithm name;
CATALOGUE(DECLARE_ALGORITHM)

#endif
