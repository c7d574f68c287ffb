#include "algorithms/collective.h"

const char *const collective_names[COLLECTIVES] = {
    "barrier",   "bcast",      "reduce",   "allreduce", "reduce_scatter", "reduce_scatter_block",
    "scan",      "exscan",     "gather",   "gatherv",   "scatter",        "scatterv",
    "allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"};
