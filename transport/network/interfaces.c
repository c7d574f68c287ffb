#include "transport/network/interfaces.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t ipv4_of(const struct sockaddr *address)
{
    return address && address->sa_family == AF_INET
               ? ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr)
               : 0;
}

static bool leads_out(const struct ifaddrs *entry)
{
    const struct sockaddr *address = entry->ifa_addr;
    if (!address || !(entry->ifa_flags & IFF_RUNNING) || entry->ifa_flags & IFF_LOOPBACK)
        return false;
    return address->sa_family == AF_INET ||
           (address->sa_family == AF_INET6 &&
            !IN6_IS_ADDR_LINKLOCAL(&((const struct sockaddr_in6 *)address)->sin6_addr));
}

static bool is_meant(const struct ifaddrs *entry, char *word)
{
    char *slash = strchr(word, '/');
    if (!slash)
        return strcmp(word, entry->ifa_name) == 0;
    *slash = '\0';
    struct in_addr network;
    unsigned long bits = strtoul(slash + 1, NULL, 10);
    uint64_t address = ipv4_of(entry->ifa_addr);
    return address && bits <= 32 && inet_pton(AF_INET, word, &network) == 1 &&
           (address ^ ntohl(network.s_addr)) >> (32 - bits) == 0;
}

static bool is_listed(const struct ifaddrs *entry, const char *list)
{
    for (size_t length; *(list += strspn(list, ", ")); list += length) {
        char word[64];
        length = strcspn(list, ", ");
        snprintf(word, sizeof word, "%.*s", (int)length, list);
        if (is_meant(entry, word))
            return true;
    }
    return false;
}

static bool passes(const struct ifaddrs *all, const struct ifaddrs *entry, interface_filter filter)
{
    /* The filter applies to a whole interface: if it lists one address, all count as listed, IPv6
     * ones included. */
    bool listed = false;
    for (; filter.list && all && !listed; all = all->ifa_next)
        listed = strcmp(all->ifa_name, entry->ifa_name) == 0 && is_listed(all, filter.list);
    return !filter.list || listed != filter.excludes;
}

static void add(interfaces *found, const struct ifaddrs *entry)
{
    ip_interface new = {.address = ipv4_of(entry->ifa_addr), .mask = ipv4_of(entry->ifa_netmask)};
    /* "eth0:1" is a further address of eth0. */
    snprintf(new.name, sizeof new.name, "%.*s", (int)strcspn(entry->ifa_name, ":"),
             entry->ifa_name);
    for (int i = 0; i < found->count; i++)
        if (strcmp(found->list[i].name, new.name) == 0)
            return;
    if (found->count < MOST_INTERFACES)
        found->list[found->count++] = new;
}

interfaces interfaces_find(interface_filter filter)
{
    interfaces every = {0}, chosen = {0};
    struct ifaddrs *all;
    if (getifaddrs(&all) != 0)
        return every;
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
        if (!leads_out(entry))
            continue;
        add(&every, entry);
        if (passes(all, entry, filter))
            add(&chosen, entry);
        else
            chosen.narrowed = true;
    }
    freeifaddrs(all);
    return chosen.count > 0 ? chosen : every;
}

void interfaces_drop(interfaces *found, uint32_t address)
{
    for (int i = 0; address && found->count > 1 && i < found->count; i++)
        if (found->list[i].address == address) {
            found->list[i] = found->list[--found->count];
            found->narrowed = true;
        }
}
