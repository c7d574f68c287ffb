/* The C and Fortran entry points that make, name and free communicators. The host does the work,
 * and libcoll then attaches, renames or frees the communicator's team. */
#include "mpi/calls/entry_points.h"
#include "mpi/communicators/communicator.h"
#include "mpi/communicators/pending_dups.h"
#include "runtime/waiting/host_polls.h"

/* The kind of topology that a constructor gives. A duplicate inherits its parent's instead. */
static int topology_of(entry constructor)
{
    switch (constructor) {
    case ENTRY_MPI_Cart_create:
    case ENTRY_MPI_Cart_sub:
        return MPI_CART;
    case ENTRY_MPI_Graph_create:
        return MPI_GRAPH;
    case ENTRY_MPI_Dist_graph_create:
    case ENTRY_MPI_Dist_graph_create_adjacent:
        return MPI_DIST_GRAPH;
    default:
        return MPI_UNDEFINED;
    }
}

/* In Fortran the last argument, x, receives the error code. It is NULL if mpi_f08 omits it. */
#define FORTRAN_CONSTRUCTOR(symbol, words, made, origin, in_c)                                     \
    static void serve_##symbol(WORDS(word, words, 1))                                              \
    {                                                                                              \
        construction making = communicator_prepare(fortran_comm(a), origin, topology_of(in_c));    \
        MPI_Fint error;                                                                            \
        NEXT(symbol)(WORDS(, words, 0), &error);                                                   \
        if (error == MPI_SUCCESS)                                                                  \
            error = communicator_adopt(fortran_comm(made), &making);                               \
        fortran_return(x, error);                                                                  \
    }
#define CONSTRUCTOR(Name, name, words, made, origin)                                               \
    static int serve_MPI_##Name(WORDS(word, words, 0))                                             \
    {                                                                                              \
        construction making =                                                                      \
            communicator_prepare(comm_in_word(a), origin, topology_of(ENTRY_MPI_##Name));          \
        int error = NEXT(MPI_##Name)(WORDS(, words, 0));                                           \
        return error == MPI_SUCCESS ? communicator_adopt(*(MPI_Comm *)(made), &making) : error;    \
    }                                                                                              \
    IN_FORTRAN(FORTRAN_CONSTRUCTOR, name, words, made, origin, ENTRY_MPI_##Name)
CONSTRUCTORS(CONSTRUCTOR)

/* The entry points of MPI_Comm_idup. Open MPI's duplications get out of step if it is polled
 * between two that are posted in a row, so libcoll's next poll of the host is put off. */
#define COPIER(symbol, words, more, parent)                                                        \
    static int serve_##symbol(WORDS(word, words, more))                                            \
    {                                                                                              \
        bool has_pending_dup = communicator_prepare_copy(parent);                                  \
        int error = NEXT(symbol)(WORDS(, words, more));                                            \
        if (has_pending_dup)                                                                       \
            pending_dup_end(parent);                                                               \
        host_polls_defer();                                                                        \
        return error;                                                                              \
    }
#define COPIERS(Name, name, words)                                                                 \
    COPIER(MPI_##Name, words, 0, comm_in_word(a))                                                  \
    IN_FORTRAN(COPIER, name, words, 1, fortran_comm(a))
NONBLOCKING_CONSTRUCTORS(COPIERS)

#define FORTRAN_DESTRUCTOR(symbol, words)                                                          \
    static void serve_##symbol(MPI_Fint *comm, MPI_Fint *error)                                    \
    {                                                                                              \
        free_scope scope;                                                                          \
        communicator_free_begin(&scope, fortran_comm(comm));                                       \
        NEXT(symbol)(comm, error);                                                                 \
        communicator_free_end(&scope);                                                             \
    }
#define DESTRUCTOR(Name, name, words)                                                              \
    static int serve_MPI_##Name(MPI_Comm *comm)                                                    \
    {                                                                                              \
        free_scope scope;                                                                          \
        communicator_free_begin(&scope, comm ? *comm : MPI_COMM_NULL);                             \
        int error = NEXT(MPI_##Name)(comm);                                                        \
        communicator_free_end(&scope);                                                             \
        return error;                                                                              \
    }                                                                                              \
    IN_FORTRAN(FORTRAN_DESTRUCTOR, name, words)
COMMUNICATOR_CALLS(DESTRUCTOR)

static int serve_MPI_Comm_set_name(MPI_Comm comm, const char *name)
{
    int error = NEXT(MPI_Comm_set_name)(comm, name);
    if (error == MPI_SUCCESS)
        communicator_rename(comm);
    return error;
}

#define FORTRAN_NAMER(symbol, unused)                                                              \
    static void serve_##symbol(MPI_Fint *comm, char *name, MPI_Fint *error, size_t length)         \
    {                                                                                              \
        NEXT(symbol)(comm, name, error, length);                                                   \
        communicator_rename(fortran_comm(comm));                                                   \
    }
IN_FORTRAN(FORTRAN_NAMER, comm_set_name, 0)

void install_constructors(void)
{
#define ENTRY INSTALL
    CONSTRUCTORS(CONSTRUCTOR_ENTRIES)
    NONBLOCKING_CONSTRUCTORS(CALL_ENTRIES)
    COMMUNICATOR_CALLS(CALL_ENTRIES)
    CALL_ENTRIES(Comm_set_name, comm_set_name, 2)
}
