/* Each rank makes a few calls, and prints the kernel's count of the memory that it has pinned. */
#include <coll/coll.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    coll_team *world;
    if (coll_init(&world) != COLL_OK)
        return 1;
    for (int i = 0; i < 100; i++)
        if (coll_barrier(world) != COLL_OK)
            return 1;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return 1;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strstr(line, "VmPin:"))
            fputs(line, stdout);
    fclose(status);
    return coll_finalize() != COLL_OK;
}
