/* The node's IP interfaces that may lead to other nodes. */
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
    bool narrowed; /* some were left out on purpose */
} interfaces;

/* A list such as "eth0,10.1.0.0/16", of the interfaces to use or to avoid. */
typedef struct interface_filter {
    const char *list; /* or NULL */
    bool excludes;
} interface_filter;

/* Those that are running, but for loopback. A filter that would leave none is ignored. */
interfaces interfaces_find(interface_filter filter);
/* Leaves out the one with this address, unless it is the last. */
void interfaces_drop(interfaces *found, uint32_t address);

#endif
