/* Private communicators by which the two groups of an intercommunicator work, and meet. */
#ifndef MPI_COMMUNICATORS_GROUP_BRIDGE_H
#define MPI_COMMUNICATORS_GROUP_BRIDGE_H

#include "mpi/host/library.h"

/* Starts zeroed. */
typedef struct group_bridge {
    bool is_tried, is_open;
    MPI_Comm own_group, both;      /* these return their errors */
    int first_remote, remote_size; /* the first is a rank in `both` */
} group_bridge;

/* All ranks of both groups call it together, and get the same answer. */
bool group_bridge_open(group_bridge *bridge, MPI_Comm intercommunicator);
void group_bridge_close(group_bridge *bridge);

#endif
