/* One random collective, with its answer worked out by plain arithmetic. */
#ifndef TESTS_MPI_RANDOM_CALL_H
#define TESTS_MPI_RANDOM_CALL_H

#include "mpi/cases/spelling.h"

typedef struct random_call {
    spelt_buffer send, receive;
    size_t undefined_from, undefined_to; /* ints of the result that the standard leaves open */
    const spelling *result_spelling;
    MPI_Request request; /* MPI_REQUEST_NULL after a blocking call */
    bool persistent;
} random_call;

/* All members pass the same seed. Rank by rank, it also picks the types. */
random_call random_call_start(MPI_Comm comm, uint64_t seed, bool blocking_only);
/* When its request is complete. */
void random_call_verify(random_call *call);

#endif
