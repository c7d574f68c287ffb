/* The bootstrap that the job's launcher offers. */
#ifndef TRANSPORT_BOOTSTRAP_LAUNCHER_H
#define TRANSPORT_BOOTSTRAP_LAUNCHER_H

#include "transport/bootstrap/bootstrap.h"

/* From PMI-1 or PMIx, whichever the launcher speaks; with no launcher, a job of one. */
coll_status bootstrap_from_launcher(bootstrap *opened);

#endif
