#include "transport/network/adapters.h"

#include <glob.h>
#include <ifaddrs.h>
#include <limits.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct line {
    char text[KIB];
} line;

/* Reads a file's first line. The result is empty if the file cannot be read. */
static line first_line(const char *folder, const char *name)
{
    line found = {""};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file && fgets(found.text, sizeof found.text, file))
        found.text[strcspn(found.text, "\n")] = '\0';
    if (file)
        fclose(file);
    return found;
}

/* Returns the interface's IPv4 subnet, or 0 if it has no IPv4 address. */
static uint32_t subnet_of(const char *interface)
{
    struct ifaddrs *all;
    uint32_t subnet = 0;
    if (getifaddrs(&all) != 0)
        return 0;
    for (const struct ifaddrs *one = all; one && !subnet; one = one->ifa_next)
        if (one->ifa_addr && one->ifa_addr->sa_family == AF_INET &&
            strcmp(one->ifa_name, interface) == 0)
            subnet = ((const struct sockaddr_in *)one->ifa_addr)->sin_addr.s_addr &
                     ((const struct sockaddr_in *)one->ifa_netmask)->sin_addr.s_addr;
    freeifaddrs(all);
    return subnet;
}

/* Returns a hash that is equal for ports that can replace each other, or 0 for a port that is down
 * or whose fabric is unknown. */
static uint64_t fabric_of(const char *port)
{
    enum { PREFIX_LETTERS = 19 };
    if (!strstr(first_line(port, "state").text, "ACTIVE"))
        return 0;
    uint64_t rate = hash_text(1, first_line(port, "rate").text);
    if (strcmp(first_line(port, "link_layer").text, "InfiniBand") != 0) {
        uint32_t subnet = subnet_of(first_line(port, "gid_attrs/ndevs/0").text);
        return subnet ? hash_word(rate, subnet) : 0;
    }
    line prefix = first_line(port, "gids/0");
    prefix.text[PREFIX_LETTERS] = '\0';
    return hash_text(hash_text(rate, prefix.text), first_line(port, "sm_lid").text);
}

/* Returns the NUMA distance to a port, or 0 if it is unknown. The firmware's table of distances has
 * one column for each domain, in order. */
static long distance_to(const char *sys, int numa, const char *port)
{
    line domain = first_line(port, "../../device/numa_node");
    char name[64];
    snprintf(name, sizeof name, "devices/system/node/node%d/distance", numa);
    line row = first_line(sys, name);
    char *rest = row.text;
    long distance = 0;
    for (long left = *domain.text ? strtol(domain.text, NULL, 10) : -1; left >= 0; left--)
        distance = strtol(rest, &rest, 10);
    return distance;
}

void rdma_ports_find(const char *sys, int numa, rdma_ports *found)
{
    char pattern[PATH_MAX];
    size_t start = (size_t)snprintf(pattern, sizeof pattern, "%s/class/infiniband/", sys);
    snprintf(pattern + start, sizeof pattern - start, "*/ports/*");
    glob_t ports = {0};
    glob(pattern, 0, NULL, &ports);
    int count = ports.gl_pathc <= MOST_PORTS ? (int)ports.gl_pathc : -1;
    uint64_t fabrics[MOST_PORTS];
    long distances[MOST_PORTS];
    for (int i = 0; i < count; i++) {
        distances[i] = count > 1 && numa >= 0 ? distance_to(sys, numa, ports.gl_pathv[i]) : 0;
        fabrics[i] = distances[i] ? fabric_of(ports.gl_pathv[i]) : 0;
    }
    found->count = fewer(count, 0);
    found->narrowed = false;
    for (int i = 0; i < count; i++) {
        bool has_nearer = false;
        for (int other = 0; other < count; other++)
            has_nearer |=
                fabrics[i] && fabrics[other] == fabrics[i] && distances[other] < distances[i];
        found->narrowed |= has_nearer;
        const char *device = ports.gl_pathv[i] + start;
        if (!has_nearer)
            snprintf(found->names[found->count++], sizeof *found->names, "%.*s:%s",
                     (int)strcspn(device, "/"), device, strrchr(device, '/') + 1);
    }
    globfree(&ports);
}
