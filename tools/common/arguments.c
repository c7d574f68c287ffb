#include "tools/common/arguments.h"

#include "support/text/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

static coll_status refuse_option(const char *typed, const char *const *names, int count)
{
    phrase name;
    snprintf(name.text, sizeof name.text, "%s", typed + strspn(typed, "-"));
    name.text[strcspn(name.text, "=")] = '\0';
    int nearest = strlen(name.text) > 2 ? name_nearest(name.text, names, count) : -1;
    return nearest < 0 ? fail(COLL_ERROR_ARGUMENT, "no option %s; --help lists them", typed)
                       : fail(COLL_ERROR_ARGUMENT, "no option %s. Did you mean --%s?", typed,
                              names[nearest]);
}

static void handle_help_and_version(int argc, char **argv, const char *usage)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            fputs(usage, stdout);
        else if (strcmp(argv[i], "--version") == 0)
            puts("libcoll " COLL_VERSION);
        else
            continue;
        exit(output_finish(0));
    }
}

coll_status arguments_read(int argc, char **argv, const struct option *options, const char *usage,
                           option_reader *read, void *context)
{
    handle_help_and_version(argc, argv, usage);
    const char *names[MOST_OPTIONS];
    char letters[2 * MOST_OPTIONS + 2] = ":", *end = letters + 1;
    int count = 0;
    for (; options[count].name; count++) {
        names[count] = options[count].name;
        if (options[count].val >= 'A')
            end += sprintf(end, options[count].has_arg ? "%c:" : "%c", options[count].val);
    }
    coll_status status = COLL_OK;
    for (int letter;
         status == COLL_OK && (letter = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (letter == ':')
            return fail(COLL_ERROR_ARGUMENT, "%s needs a value", argv[optind - 1]);
        if (letter == '?' && optopt >= 'A' && !strchr(letters, optopt))
            return fail(COLL_ERROR_ARGUMENT, "no option -%c; --help lists them", optopt);
        status = letter == '?' ? refuse_option(argv[optind - 1], names, count)
                               : read(letter, optarg, context);
    }
    return status;
}

coll_status argument_number(const char *option, const char *text, int least, int most, int *number)
{
    size_t value;
    if (!size_parse(text, &value) || value < (size_t)least || value > (size_t)most)
        return fail(COLL_ERROR_ARGUMENT, "%s %s: expected a number from %d to %d", option, text,
                    least, most);
    *number = (int)value;
    return COLL_OK;
}

coll_status argument_seconds(const char *text, double *seconds)
{
    char *rest;
    *seconds = strtod(text, &rest);
    return !*rest && *seconds > 0 && *seconds <= 1e6
               ? COLL_OK
               : fail(COLL_ERROR_ARGUMENT, "--seconds %s: expected a number above 0, up to 1000000",
                      text);
}

coll_status argument_name(const char *what, const char *text, const char *const *names, int count,
                          int *index)
{
    *index = name_find(text, names, count);
    return *index >= 0 ? COLL_OK
                       : fail(COLL_ERROR_ARGUMENT, "no %s \"%s\". %s", what, text,
                              name_hint(text, names, count).text);
}

coll_status argument_collectives(const char *text, unsigned *set)
{
    char *copy = strdup(text), *rest = copy;
    coll_status status = copy ? COLL_OK : fail_for_memory();
    for (char *name; status == COLL_OK && (name = strsep(&rest, ","));) {
        collective kind;
        if (names_equal(name, "all"))
            *set = ALL_COLLECTIVES;
        else if ((status = collective_parse(name, &kind)) == COLL_OK)
            *set |= 1U << kind;
    }
    free(copy);
    return status;
}
