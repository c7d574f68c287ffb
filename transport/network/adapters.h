/* The node's RDMA ports, as /sys shows them. */
#ifndef TRANSPORT_NETWORK_ADAPTERS_H
#define TRANSPORT_NETWORK_ADAPTERS_H

#include "support/basics.h"

/* UCX aborts on a list of more than 64 devices, and some are IP interfaces. */
enum { MOST_PORTS = 56 };

typedef struct rdma_ports {
    char names[MOST_PORTS][72]; /* such as "mlx5_0:1" */
    int count;                  /* -1 if there are too many */
    bool narrowed;              /* some were left out for being farther away */
} rdma_ports;

/* Leaves out each port for which a nearer one leads to the same fabric at the same rate. `sys` is
 * where /sys lies, and `numa` the process's domain, or negative. */
void rdma_ports_find(const char *sys, int numa, rdma_ports *found);

#endif
