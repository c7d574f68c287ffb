#include "mpi/preload/exclusion.h"

#include "support/site.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool site_excludes_program(void)
{
    FILE *list = fopen(site_path("exclude").text, "re");
    if (!list)
        return false;
    char *line = NULL, *program = realpath("/proc/self/exe", NULL);
    bool listed = false;
    for (size_t room = 0; !listed && getline(&line, &room, list) > 0;) {
        const char *pattern = site_line_content(line);
        const char *name = strchr(pattern, '/') ? program : program_invocation_short_name;
        listed = *pattern && name && fnmatch(pattern, name, FNM_CASEFOLD) == 0;
    }
    free(program);
    free(line);
    fclose(list);
    return listed;
}
