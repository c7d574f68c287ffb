/* The calls that make, name and free communicators, in C and Fortran. The host does the work. */
#include "mpi/calls/entry_points.h"
#include "mpi/communicators/communicator.h"
#include "mpi/communicators/heirs.h"

/* Fortran's last word, x, takes the error, and may be missing. */
#define FORTRAN_CONSTRUCTOR(symbol, words, made, origin)                                           \
    static void serve_##symbol(WORDS(word, words, 1))                                              \
    {                                                                                              \
        construction making = communicator_prepare(fortran_comm(a), origin);                       \
        MPI_Fint error;                                                                            \
        NEXT(symbol)(WORDS(, words, 0), &error);                                                   \
        if (error == MPI_SUCCESS)                                                                  \
            error = communicator_adopt(fortran_comm(made), &making);                               \
        fortran_return(x, error);                                                                  \
    }
#define CONSTRUCTOR(Name, name, words, made, origin)                                               \
    static int serve_MPI_##Name(WORDS(word, words, 0))                                             \
    {                                                                                              \
        construction making = communicator_prepare(comm_in_word(a), origin);                       \
        int error = NEXT(MPI_##Name)(WORDS(, words, 0));                                           \
        return error == MPI_SUCCESS ? communicator_adopt(*(MPI_Comm *)(made), &making) : error;    \
    }                                                                                              \
    IN_FORTRAN(FORTRAN_CONSTRUCTOR, name, words, made, origin)
CONSTRUCTORS(CONSTRUCTOR)

#define COPIER(symbol, words, more, parent)                                                        \
    static int serve_##symbol(WORDS(word, words, more))                                            \
    {                                                                                              \
        bool has_heir = communicator_prepare_copy(parent);                                         \
        int error = NEXT(symbol)(WORDS(, words, more));                                            \
        if (has_heir)                                                                              \
            heir_hand_over(parent);                                                                \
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
