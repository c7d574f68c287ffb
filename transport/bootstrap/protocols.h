/* The launchers' protocols, among which bootstrap_from_launcher chooses. */
#ifndef TRANSPORT_BOOTSTRAP_PROTOCOLS_H
#define TRANSPORT_BOOTSTRAP_PROTOCOLS_H

#include "transport/bootstrap/bootstrap.h"

/* Whether PMI_FD names an open socket, or PMI_PORT a server. */
bool pmi_is_offered(void);
coll_status bootstrap_from_pmi(bootstrap *opened);
/* Exists only in a build with PMIx. */
coll_status bootstrap_from_pmix(bootstrap *opened);

#endif
