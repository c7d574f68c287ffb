/* The macros for Open MPI's ABI. Include abi.h instead of this header; it explains the macros. */
#ifndef MPI_ABI_OPENMPI_H
#define MPI_ABI_OPENMPI_H

#define HAS_FORTRAN_ENTRIES 1

#define HANDLES_NEED_CONVERSION 1
#define FROM_FORTRAN(Kind, handle) PMPI_##Kind##_f2c(handle)
#define TO_FORTRAN(Kind, handle) PMPI_##Kind##_c2f(handle)

/* All of the Fortran bindings call PMPI_*, so libcoll must intercept the Fortran symbols. */
#define IN_FORTRAN(X, name, ...) X(mpi_##name##_, __VA_ARGS__) X(mpi_##name##_f08_, __VA_ARGS__)
#define FORTRAN_COLLECTIVES(X) BARRIER_COLLECTIVE(X) DATA_COLLECTIVES(X)
#define FORTRAN_STATUS_IGNORE "mpi_fortran_status_ignore_"
#define FORTRAN_STATUSES_IGNORE "mpi_fortran_statuses_ignore_"

#define IF_MPIX_PERSISTENT(...) __VA_ARGS__

#endif
