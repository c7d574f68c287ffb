/* What a process can tell from its own list of mappings. */
#ifndef TESTS_HARNESS_MAPPINGS_H
#define TESTS_HARNESS_MAPPINGS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The inode of the shared heap that has this address; or 0. With NULL, that of any heap but
 * `except`. */
static inline unsigned long heap_at(const void *address, unsigned long except)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    unsigned long found = 0;
    for (char line[512], *rest; maps && !found && fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        const char *device = strchr(rest, ':');
        unsigned long inode = device ? strtoul(device + 3, NULL, 10) : 0;
        if (strstr(line, "memfd:libcoll heap") && inode != except &&
            (!address || (uintptr_t)address - start < end - start))
            found = inode;
    }
    if (maps)
        fclose(maps);
    return found;
}

#endif
