/* Makes a bootstrap from the launcher that started this process, for programs and tools that run
 * without a host MPI. Every rank of the job must call it. Under PMI-1 a process can do so only
 * once. */
#ifndef TRANSPORT_BOOTSTRAP_LAUNCHER_H
#define TRANSPORT_BOOTSTRAP_LAUNCHER_H

#include "transport/bootstrap/bootstrap.h"

/* Uses PMI-1 or PMIx, whichever the launcher offers. Without a launcher, the job has one rank.
 * Fails under a known launcher that offers neither protocol. */
coll_status bootstrap_from_launcher(bootstrap *opened);

#endif
