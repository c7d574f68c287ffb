/* The Fortran entry points of the collectives, for hosts whose bindings bypass the C MPI_*
 * functions. */
#include "mpi/calls/entry_points.h"

#if HAS_FORTRAN_ENTRIES
#include "mpi/calls/observed.h"
#include "mpi/calls/serve.h"

typedef enum parameter {
    COMM, /* always the last argument of the blocking form */
    ROOT,
    OP,
    SEND,
    SEND_COUNT,
    SEND_COUNTS,
    SEND_OFFSETS,
    SEND_TYPE,
    SEND_TYPES,
    RECEIVE,
    RECEIVE_COUNT,
    RECEIVE_COUNTS,
    RECEIVE_OFFSETS,
    RECEIVE_TYPE,
    RECEIVE_TYPES
} parameter;

#define EVEN(SIDE) SIDE, SIDE##_COUNT, SIDE##_TYPE
#define IRREGULAR(SIDE) SIDE, SIDE##_COUNTS, SIDE##_OFFSETS, SIDE##_TYPE
#define TYPED(SIDE) SIDE, SIDE##_COUNTS, SIDE##_OFFSETS, SIDE##_TYPES
#define VECTORS SEND, RECEIVE, SEND_COUNT, SEND_TYPE, OP

static const parameter signatures[COLLECTIVES][9] = {
    [BARRIER] = {COMM},
    [BCAST] = {EVEN(RECEIVE), ROOT, COMM},
    [REDUCE] = {VECTORS, ROOT, COMM},
    [ALLREDUCE] = {VECTORS, COMM},
    [REDUCE_SCATTER] = {SEND, RECEIVE, SEND_COUNTS, SEND_TYPE, OP, COMM},
    [REDUCE_SCATTER_BLOCK] = {VECTORS, COMM},
    [SCAN] = {VECTORS, COMM},
    [EXSCAN] = {VECTORS, COMM},
    [GATHER] = {EVEN(SEND), EVEN(RECEIVE), ROOT, COMM},
    [GATHERV] = {EVEN(SEND), IRREGULAR(RECEIVE), ROOT, COMM},
    [SCATTER] = {EVEN(SEND), EVEN(RECEIVE), ROOT, COMM},
    [SCATTERV] = {IRREGULAR(SEND), EVEN(RECEIVE), ROOT, COMM},
    [ALLGATHER] = {EVEN(SEND), EVEN(RECEIVE), COMM},
    [ALLGATHERV] = {EVEN(SEND), IRREGULAR(RECEIVE), COMM},
    [ALLTOALL] = {EVEN(SEND), EVEN(RECEIVE), COMM},
    [ALLTOALLV] = {IRREGULAR(SEND), IRREGULAR(RECEIVE), COMM},
    [ALLTOALLW] = {TYPED(SEND), TYPED(RECEIVE), COMM},
    [NEIGHBOR_ALLGATHER] = {EVEN(SEND), EVEN(RECEIVE), COMM},
    [NEIGHBOR_ALLGATHERV] = {EVEN(SEND), IRREGULAR(RECEIVE), COMM},
    [NEIGHBOR_ALLTOALL] = {EVEN(SEND), EVEN(RECEIVE), COMM},
    [NEIGHBOR_ALLTOALLV] = {IRREGULAR(SEND), IRREGULAR(RECEIVE), COMM},
    [NEIGHBOR_ALLTOALLW] = {TYPED(SEND), TYPED(RECEIVE), COMM},
};

/* Open MPI's common blocks, whose addresses stand for the constants. */
extern MPI_Fint mpi_fortran_in_place_ __attribute__((weak)),
    mpi_fortran_bottom_ __attribute__((weak));

static const void *buffer_of(const MPI_Fint *argument)
{
    return !argument || argument == &mpi_fortran_bottom_ ? MPI_BOTTOM
           : argument == &mpi_fortran_in_place_          ? MPI_IN_PLACE
                                                         : argument;
}

static void take(mpi_call *call, parameter meaning, const MPI_Fint *argument)
{
    side *of = meaning >= RECEIVE ? &call->receive : &call->send;
    switch (meaning) {
    case COMM:
        call->comm = FROM_FORTRAN(Comm, *argument);
        break;
    case ROOT:
        call->root = *argument;
        break;
    case OP:
        call->op = FROM_FORTRAN(Op, *argument);
        break;
    case SEND:
    case RECEIVE:
        of->buffer = buffer_of(argument);
        break;
    case SEND_COUNT:
    case RECEIVE_COUNT:
        of->count = *argument;
        break;
    case SEND_COUNTS:
    case RECEIVE_COUNTS:
        of->counts = argument;
        break;
    case SEND_OFFSETS:
    case RECEIVE_OFFSETS:
        of->offsets = argument;
        break;
    case SEND_TYPE:
    case RECEIVE_TYPE:
        of->type = FROM_FORTRAN(Type, *argument);
        break;
    case SEND_TYPES:
    case RECEIVE_TYPES:
        of->types = argument;
        break;
    }
}

/* A call from Fortran. Its last argument is the error code, which follows the request if it has
 * one. */
typedef struct fortran_call {
    mpi_call call;
    MPI_Request request;
    word *arguments;
    size_t count;
    observation seen;
} fortran_call;

/* Serves the call. Returns false if the caller must pass it on to the host. */
static bool serve(fortran_call *made, collective kind, form how, int words)
{
    mpi_call *call = &made->call;
    made->request = MPI_REQUEST_NULL;
    *call = (mpi_call){kind, how, ARRAYS_OF_FORTRAN, .request = &made->request};
    for (int i = 0; i < words; i++)
        take(call, signatures[kind][i], made->arguments[i]);
    if (collective_reduces(kind)) {
        call->receive.count = call->send.count;
        call->receive.type = call->send.type;
    }
    int result = all_calls.are_observed ? observed_serve(&made->seen, call) : call_serve(call);
    if (call_is_for_host(kind, result))
        return false;
    if (how != BLOCKING)
        *(MPI_Fint *)made->arguments[made->count - 2] = TO_FORTRAN(Request, made->request);
    fortran_return(made->arguments[made->count - 1], result);
    if (all_calls.are_observed)
        observed_conclude(&made->seen, call, result);
    return true;
}

static void conclude_hosts(fortran_call *made)
{
    const MPI_Fint *error = made->arguments[made->count - 1];
    int result = error ? *error : MPI_SUCCESS;
    if (made->call.form != BLOCKING && result == MPI_SUCCESS)
        made->request = FROM_FORTRAN(Request, *(MPI_Fint *)made->arguments[made->count - 2]);
    observed_conclude(&made->seen, &made->call, result);
}

#define ENTRY_POINT(symbol, kind, how, words, more)                                                \
    static void serve_##symbol(WORDS(word, words, more))                                           \
    {                                                                                              \
        word arguments[] = {WORDS(, words, more)};                                                 \
        fortran_call made;                                                                         \
        made.arguments = arguments;                                                                \
        made.count = LENGTH(arguments);                                                            \
        if (serve(&made, kind, how, words))                                                        \
            return;                                                                                \
        NEXT(symbol)(WORDS(, words, more));                                                        \
        if (all_calls.are_observed)                                                                \
            conclude_hosts(&made);                                                                 \
    }
#define FORMS(kind, Name, name, words)                                                             \
    IN_FORTRAN(ENTRY_POINT, name, kind, BLOCKING, words, 1)                                        \
    IN_FORTRAN(ENTRY_POINT, i##name, kind, NONBLOCKING, words, 2)                                  \
    IN_FORTRAN(ENTRY_POINT, name##_init, kind, PERSISTENT, words, 3)
FORTRAN_COLLECTIVES(FORMS)
#endif

void install_fortran_collectives(void)
{
#define ENTRY INSTALL
    FORTRAN_COLLECTIVES(FORTRAN_COLLECTIVE_ENTRIES)
}
