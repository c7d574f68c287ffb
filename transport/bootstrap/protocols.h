/* The clients of the launchers' protocols, PMI-1 and PMIx. They are private to this folder:
 * bootstrap_from_launcher picks one, and all ranks of the job must pick the same. */
#ifndef TRANSPORT_BOOTSTRAP_PROTOCOLS_H
#define TRANSPORT_BOOTSTRAP_PROTOCOLS_H

#include "transport/bootstrap/bootstrap.h"

/* Whether PMI_FD names an open socket, PMI_PORT is set, or this process has joined before. */
bool pmi_is_offered(void);
coll_status bootstrap_from_pmi(bootstrap *opened);
/* This function is defined only in a build with PMIx. */
coll_status bootstrap_from_pmix(bootstrap *opened);

#endif
