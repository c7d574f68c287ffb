#include "mpi/preload/site.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

path site_path(const char *relative)
{
    /* The kernel's name for the file survives links, a relative LD_PRELOAD and chdir. */
    path found = {""};
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return found;
    uintptr_t here = (uintptr_t)site_path;
    char *line = NULL, *rest;
    for (size_t room = 0; !*found.text && getline(&line, &room, maps) > 0;) {
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, NULL, 16);
        const char *file = strchr(line, '/');
        if (file && start <= here && here < end)
            snprintf(found.text, sizeof found.text, "%.*s/%s", (int)(strrchr(file, '/') - file),
                     file, relative);
    }
    free(line);
    fclose(maps);
    return found;
}

static const char *pattern_in(char *line)
{
    static const char mark[] = "\xef\xbb\xbf", blank[] = " \t\r\n";
    if (strncmp(line, mark, strlen(mark)) == 0)
        line += strlen(mark);
    line += strspn(line, blank);
    size_t length = strcspn(line, "#");
    while (length && strchr(blank, line[length - 1]))
        length--;
    line[length] = '\0';
    return line;
}

bool site_excludes_program(void)
{
    FILE *list = fopen(site_path("../etc/libcoll/exclude").text, "re");
    if (!list)
        return false;
    char *line = NULL, *program = realpath("/proc/self/exe", NULL);
    bool listed = false;
    for (size_t room = 0; !listed && getline(&line, &room, list) > 0;) {
        const char *pattern = pattern_in(line);
        const char *name = strchr(pattern, '/') ? program : program_invocation_short_name;
        listed = *pattern && name && fnmatch(pattern, name, FNM_CASEFOLD) == 0;
    }
    free(program);
    free(line);
    fclose(list);
    return listed;
}
