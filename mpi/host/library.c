#include "mpi/host/library.h"

host_library host_mpi;
