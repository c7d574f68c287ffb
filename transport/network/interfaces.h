/* Lists the node's IP interfaces that may lead to other nodes. The job's start uses the list to
 * restrict UCX's TCP transport, and the MPI layer supplies the host's own interface filter. Nothing
 * here communicates or keeps state. */
#ifndef TRANSPORT_NETWORK_INTERFACES_H
#define TRANSPORT_NETWORK_INTERFACES_H

#include "support/basics.h"

#include <net/if.h>

enum { MOST_INTERFACES = 8 };

typedef struct ip_interface {
    char name[IF_NAMESIZE];
    uint32_t address, mask; /* IPv4, in the host's byte order; 0 if it has only IPv6 */
} ip_interface;

typedef struct interfaces {
    ip_interface list[MOST_INTERFACES];
    int count;
    bool narrowed; /* some interfaces were filtered out or dropped */
} interfaces;

/* A list such as "eth0,10.1.0.0/16", of the interfaces to use or to avoid. */
typedef struct interface_filter {
    const char *list; /* NULL for no filter */
    bool excludes;
} interface_filter;

/* Lists the running interfaces that pass the filter, except loopback. A filter that would leave
 * none is ignored. */
interfaces interfaces_find(interface_filter filter);
/* Removes the interface that has this address, unless it is the only one left. */
void interfaces_drop(interfaces *found, uint32_t address);

#endif
