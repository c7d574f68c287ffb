/* What all parts of the layer share. */
#ifndef MPI_LAYER_LAYER_H
#define MPI_LAYER_LAYER_H

#include "mpi/entries.h"
#include "support/basics.h"
#include "support/status.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct layer_state {
    _Atomic(function) *next, *served; /* the front's tables */
    bool running;                     /* from the end of init to the end of finalize */
    bool threaded;                    /* MPI_THREAD_MULTIPLE */
    bool reports;
    /* Why the host gets every call, or every nonblocking and persistent one; or NULL. */
    const char *refusal, *request_refusal;
    MPI_Comm world, self; /* private copies, which return their errors */
} layer_state;

extern layer_state layer __attribute__((visibility("hidden")));

/* The definition behind libcoll's. It has the type of the layer's own, which is serve_<symbol>. */
#define NEXT(symbol)                                                                               \
    ((__typeof__(&serve_##symbol))atomic_load_explicit(&layer.next[ENTRY_##symbol],                \
                                                       memory_order_relaxed))
#define INSTALL(symbol, ...) layer.served[ENTRY_##symbol] = (function)serve_##symbol;

void install_collectives(void);
void install_constructors(void);
void install_waits(void);
void install_messages(void);
void install_fortran_collectives(void);
void install_fortran_waits(void);

/* MPICH's handles are Fortran's, and older versions have no functions to convert them. */
#ifdef OPEN_MPI
#define FROM_FORTRAN(Kind, handle) PMPI_##Kind##_f2c(handle)
#define TO_FORTRAN(Kind, handle) PMPI_##Kind##_c2f(handle)
#else
#define FROM_FORTRAN(Kind, handle) (handle)
#define TO_FORTRAN(Kind, handle) (handle)
#endif

static inline MPI_Comm comm_in_word(word argument)
{
    return (MPI_Comm)(uintptr_t)argument; // NOLINT(performance-no-int-to-ptr): Open MPI's
}

/* In mpi_f08 the error argument is optional. */
static inline void fortran_return(MPI_Fint *place, int error)
{
    if (place)
        *place = error;
}

/* Handles are addresses in Open MPI and numbers in MPICH. */
static inline size_t handle_hash(uintptr_t handle, int bits)
{
    return (uint32_t)handle * UINT32_C(0x9e3779b1) >> (32 - bits);
}

static inline void lock_if_threaded(pthread_mutex_t *mutex)
{
    if (layer.threaded)
        pthread_mutex_lock(mutex);
}

static inline void unlock_if_threaded(pthread_mutex_t *mutex)
{
    if (layer.threaded)
        pthread_mutex_unlock(mutex);
}

#endif
