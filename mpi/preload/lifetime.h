/* Decides when libcoll starts and stops, in a program that calls MPI_Init, uses sessions, or both.
 * entries.c calls these hooks before and after the MPI functions that they are named for, on any
 * thread. A hook may run twice for one call, where a Fortran binding calls the C function. libcoll
 * starts at most once in a process. */
#ifndef MPI_PRELOAD_LIFETIME_H
#define MPI_PRELOAD_LIFETIME_H

#include "mpi/abi/layer_start.h"

/* Gives the arguments for the layer's start. It is called only if libcoll tries to start. */
typedef layer_arguments layer_describer(void);

void before_init(void);
void after_init(layer_describer *describe);
/* These two run around PMPI_Init and PMPI_Init_thread. They start libcoll only if a profiler in
 * front has bypassed libcoll's MPI_Init, and leaves the collectives to libcoll (profilers.h). */
void before_profilers_init(void);
void after_profilers_init(layer_describer *describe);
void before_finalize(void);
void before_session_init(void);
/* `info` is the call's argument: a handle in C, and the address of one in Fortran. */
void after_session_init(bool succeeded, word info, bool is_fortran);
void before_session_finalize(void);
void before_create_from_group(void);
/* `made` points at the new communicator's handle. */
void after_create_from_group(layer_describer *describe, const void *made, bool is_fortran);

#endif
