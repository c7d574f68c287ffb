/* Describes the network between the nodes. The UCX probe fills this in when a job starts, and the
 * tuning rules and the cost model read it. It enters decisions, so all ranks must use the same
 * values. */
#ifndef TOPOLOGY_LINK_H
#define TOPOLOGY_LINK_H

/* Every fabric but TCP counts as RDMA. */
typedef enum link_kind { ANY_LINK, LINK_TCP, LINK_RDMA, LINK_KINDS } link_kind;

static const char *const link_names[LINK_KINDS] = {"any", "tcp", "rdma"};

typedef struct network_link {
    link_kind kind;
    double latency, bandwidth; /* seconds and bytes a second, as UCX reports them; 0 if unknown */
    char device[32];           /* the first node's device, such as "mlx5_0:1"; or empty */
} network_link;

#endif
