/* MPICH's ABI, which Intel MPI and others share. abi.h says what the names mean. */
#ifndef MPI_ABI_MPICH_H
#define MPI_ABI_MPICH_H

#define HAS_FORTRAN_ENTRIES 1

/* Older versions do not even have functions to convert handles. */
#define HANDLES_NEED_CONVERSION 0
#define FROM_FORTRAN(Kind, handle) (handle)
#define TO_FORTRAN(Kind, handle) (handle)

/* The Fortran bindings call MPI_*, but for those of mpi_f08 that take no buffer. */
#define IN_FORTRAN(X, name, ...) X(mpi_##name##_f08_, __VA_ARGS__)
#define FORTRAN_COLLECTIVES(X) BARRIER_COLLECTIVE(X)
#define FORTRAN_STATUS_IGNORE "MPIR_F08_MPI_STATUS_IGNORE_OBJ"
#define FORTRAN_STATUSES_IGNORE "MPIR_F08_MPI_STATUSES_IGNORE_OBJ"

#define IF_MPIX_PERSISTENT(...)

#endif
