#include "support/settings/site_settings.h"

#include "support/settings/site.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16384 };

static site_settings site;

static const site_setting *find(const char *name)
{
    for (const site_setting *one = site.list; one < site.list + site.count; one++)
        if (strcmp(one->name, name) == 0)
            return one;
    return NULL;
}

static char *unquoted(char *value)
{
    size_t length = strlen(value);
    if (!strchr("\"'", *value) || !length)
        return value;
    if (length < 2 || value[length - 1] != *value)
        return NULL;
    value[length - 1] = '\0';
    return value + 1;
}

/* Parses one line of the file. Returns what is wrong with the line, or NULL. */
static const char *add_line(char *line, int number)
{
    static const char shell_word[] = "export ";
    const char *mark = strchr(line, '#');
    if (mark && mark > line && !isspace((unsigned char)mark[-1]) &&
        memchr(line, '=', (size_t)(mark - line)))
        return "a # starts a comment, so it needs a blank before it, and no value can hold one";
    line = site_line_content(line);
    if (!*line)
        return NULL;
    if (strncmp(line, shell_word, strlen(shell_word)) == 0)
        line += strlen(shell_word);
    char *name = site_line_content(strsep(&line, "="));
    if (!line || !*name)
        return "expected NAME=value";
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    const char *value = unquoted(site_line_content(line));
    if (!value)
        return "a quote is not closed";
    const site_setting *earlier = find(name);
    if (earlier)
        return strcmp(earlier->value, value) == 0 ? NULL : "an earlier line gives it another value";
    if (site.count == MOST_SITE_SETTINGS)
        return "there are more than 64 settings";
    site.list[site.count++] = (site_setting){name, value, number};
    return NULL;
}

static void read_file(void)
{
    static char text[MOST_BYTES + 2];
    site.path = site_path("libcoll.conf");
    FILE *file = fopen(site.path.text, "re");
    if (!file) {
        site.fault = errno == ENOENT || errno == ENOTDIR ? NULL : strerror(errno);
        return;
    }
    size_t bytes = fread(text, 1, MOST_BYTES + 1, file);
    site.fault = ferror(file)           ? strerror(errno)
                 : bytes > MOST_BYTES   ? "it may be at most 16 KiB long"
                 : strlen(text) < bytes ? "it has NUL bytes. Save it as UTF-8"
                                        : NULL;
    fclose(file);
    const char *ends = strchr(text, '\n') ? "\n" : "\r";
    for (char *rest = text, *line; !site.fault && (line = strsep(&rest, ends));)
        site.fault = add_line(line, ++site.faulty_line);
}

const site_settings *site_settings_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_file);
    return &site;
}

const site_setting *site_default_in_effect(const char *name)
{
    site_settings_get();
    return getenv(name) ? NULL : find(name);
}

const char *setting_text(const char *name)
{
    const site_setting *given = site_default_in_effect(name);
    return given ? given->value : getenv(name);
}
