/* Times the program's MPI calls that are no collectives, for the report: MPI-IO, point-to-point and
 * one-sided calls, waits and tests, and the making of communicators. mpi/start.c installs these
 * entry points only under COLL_REPORT. In other jobs the calls go straight to the host. */
#ifndef MPI_CALLS_OBSERVED_HOST_CALLS_H
#define MPI_CALLS_OBSERVED_HOST_CALLS_H

/* Wraps whatever serves each of those calls now. Call it again after installing other entry points
 * for any of them, as those replace the wrappers. */
void install_observed_host_calls(void);

#endif
