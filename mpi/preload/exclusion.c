#include "mpi/preload/exclusion.h"

#include "support/basics.h"
#include "support/settings/site.h"
#include "support/system/program_name.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef struct search {
    /* The executable and Python's script, each as it was started and with its links resolved. A
     * path is empty if there is none. */
    file_path paths[4];
    bool is_listed;
} search;

static file_path resolved(const char *path)
{
    file_path real;
    return realpath(path, real.text) ? real : (file_path){""};
}

static file_path absolute(const char *path)
{
    file_path whole = {""};
    if (*path && *path != '/' && !getcwd(whole.text, sizeof whole.text))
        *whole.text = '\0';
    size_t used = strlen(whole.text);
    snprintf(whole.text + used, sizeof whole.text - used, "%s%s", used ? "/" : "",
             strncmp(path, "./", 2) == 0 ? path + 2 : path);
    return whole;
}

static bool matches(const char *pattern, const char *text)
{
    return *text && fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static bool matches_name(const char *pattern, const search *program)
{
    bool found = matches(pattern, program_invocation_short_name);
    for (size_t i = 0; i < LENGTH(program->paths); i++)
        found |= matches(pattern, basename(program->paths[i].text));
    return found;
}

/* The pattern may itself lead through links, so its part before the first wildcard is resolved. */
static bool matches_path(const char *pattern, const search *program)
{
    const char *rest = pattern + strcspn(pattern, "*?[\\");
    while (*rest && *rest != '/' && rest > pattern)
        rest--;
    file_path start;
    snprintf(start.text, sizeof start.text, "%.*s", (int)(rest - pattern), pattern);
    start = resolved(*pattern == '/' ? start.text : "");
    size_t length = strlen(start.text);
    for (const file_path *path = program->paths; path < program->paths + LENGTH(program->paths);
         path++)
        if (matches(pattern, path->text) ||
            (length && strncmp(path->text, start.text, length) == 0 &&
             fnmatch(rest, path->text + length, FNM_CASEFOLD) == 0))
            return true;
    return false;
}

static void try_pattern(const char *pattern, void *context)
{
    search *program = context;
    if (!program->is_listed)
        program->is_listed =
            strchr(pattern, '/') ? matches_path(pattern, program) : matches_name(pattern, program);
}

bool site_excludes_program(void)
{
    const char *started = address_at(NULL, (ptrdiff_t)getauxval(AT_EXECFN));
    file_path script = program_script();
    search program = {{absolute(started ? started : ""), resolved("/proc/self/exe"),
                       absolute(script.text), resolved(script.text)}};
    site_exclusions_visit(try_pattern, &program);
    return program.is_listed;
}
