#include "support/settings/site.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns the folder of the file that holds this code. /proc/self/maps gives the right name despite
 * symbolic links, a relative LD_PRELOAD or a chdir. */
static file_path own_folder(void)
{
    file_path found = {""};
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return found;
    uintptr_t here = (uintptr_t)own_folder;
    char line[PATH_MAX + 128], *rest;
    while (!*found.text && fgets(line, sizeof line, maps)) {
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, NULL, 16);
        const char *file = strchr(line, '/');
        if (file && start <= here && here < end)
            snprintf(found.text, sizeof found.text, "%.*s", (int)(strrchr(file, '/') - file), file);
    }
    fclose(maps);
    return found;
}

static file_path joined(file_path folder, const char *name)
{
    size_t used = strlen(folder.text);
    snprintf(folder.text + used, sizeof folder.text - used, "/%s", name);
    return folder;
}

file_path path_beside_this_code(const char *name)
{
    return joined(own_folder(), name);
}

file_path installed_path(const char *under_prefix)
{
    file_path path = own_folder();
    /* All binaries lie one folder below the prefix, except the MPI layers, which lie in a further
     * folder "libcoll". */
    char *last = strrchr(path.text, '/');
    if (last && strcmp(last, "/libcoll") == 0) {
        *last = '\0';
        last = strrchr(path.text, '/');
    }
    if (last)
        *last = '\0';
    return joined(path, under_prefix);
}

file_path site_path(const char *name)
{
    file_path path = installed_path("etc/libcoll");
    if (strcmp(path.text, "/usr/etc/libcoll") == 0 && access(path.text, F_OK) != 0)
        strcpy(path.text, "/etc/libcoll");
    return joined(path, name);
}

const char *site_table(void)
{
    static file_path table;
    table = site_path("table.json");
    return access(table.text, F_OK) == 0 ? table.text : NULL;
}

char *site_line_content(char *line)
{
    static const char mark[] = "\xef\xbb\xbf";
    if (strncmp(line, mark, strlen(mark)) == 0)
        line += strlen(mark);
    while (isspace((unsigned char)*line))
        line++;
    size_t length = strcspn(line, "#");
    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    line[length] = '\0';
    return line;
}

const char *site_exclusions_visit(void (*visit)(const char *pattern, void *context), void *context)
{
    FILE *list = fopen(site_path("exclude").text, "re");
    if (!list)
        return errno == ENOENT || errno == ENOTDIR ? NULL : strerror(errno);
    file_path line = {""};
    bool has_nul = false;
    size_t used = 0;
    int letter;
    do {
        letter = getc(list);
        has_nul |= letter == '\0';
        if (letter != '\n' && letter != '\r' && letter != EOF) {
            line.text[used] = (char)letter;
            used += used < sizeof line.text - 1;
            continue;
        }
        line.text[used] = '\0';
        used = 0;
        const char *pattern = site_line_content(line.text);
        if (*pattern && visit)
            visit(pattern, context);
    } while (letter != EOF);
    const char *fault = ferror(list) ? strerror(errno)
                        : has_nul    ? "it has NUL bytes. Save it as UTF-8"
                                     : NULL;
    fclose(list);
    return fault;
}
