/* Finds the network interfaces that the host MPI was told to use or avoid, from its parameters and
 * environment variables. mpi/start.c passes them to the runtime, so that libcoll uses the same
 * ones. The returned list points at the host's or the environment's own string. */
#ifndef MPI_HOST_INTERFACES_H
#define MPI_HOST_INTERFACES_H

#include "transport/network/interfaces.h"

interface_filter host_interfaces(void);

#endif
