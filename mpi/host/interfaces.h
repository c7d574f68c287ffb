/* The network interfaces that the MPI library was told to use. */
#ifndef MPI_HOST_INTERFACES_H
#define MPI_HOST_INTERFACES_H

#include "transport/network/interfaces.h"

interface_filter host_interfaces(void);

#endif
