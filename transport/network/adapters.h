/* Lists the node's RDMA ports from /sys, leaving out those that are needlessly far from this
 * process. ucx_context.c passes the list to UCX. Nothing here communicates or keeps state. */
#ifndef TRANSPORT_NETWORK_ADAPTERS_H
#define TRANSPORT_NETWORK_ADAPTERS_H

#include "support/basics.h"

/* UCX aborts on a list of more than 64 devices, and up to 8 of those are IP interfaces. */
enum { MOST_PORTS = 56 };

typedef struct rdma_ports {
    char names[MOST_PORTS][72]; /* such as "mlx5_0:1" */
    int count;                  /* -1 if there are too many */
    bool narrowed;              /* some ports were left out for being farther away */
} rdma_ports;

/* Lists the ports, but for each that has a nearer one on the same fabric at the same rate. `sys` is
 * the path of /sys. `numa` is the process's NUMA domain, or negative if it has none. */
void rdma_ports_find(const char *sys, int numa, rdma_ports *found);

#endif
