#include "mpi/host/dispatch.h"

entry_tables dispatch;
