/* collinfo check and collinfo settings: what a job would say of its tables and its environment. */
#include "support/settings/site.h"
#include "support/settings/site_settings.h"
#include "tools/collinfo/collinfo.h"
#include "tools/common/table_lint.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PRINTED_WARNINGS = 100 };

typedef struct findings {
    const char *path;
    int warnings;
} findings;

static void warn(int number, const char *text, void *context)
{
    findings *found = context;
    if (found->warnings < MOST_PRINTED_WARNINGS)
        say("%s: rule %d: warning: %s", found->path, number, text);
    else if (found->warnings == MOST_PRINTED_WARNINGS)
        say("%s: further warnings are only counted", found->path);
    found->warnings++;
}

static int check_table(const char *path)
{
    table loaded;
    if (table_read(path, &loaded) != COLL_OK)
        return complain(EXIT_FAULT);
    findings found = {path};
    if (table_lint(&loaded, warn, &found) != COLL_OK) {
        table_free(&loaded);
        return complain(EXIT_FAULT);
    }
    int rules = 0;
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        if (loaded.rule_count[kind])
            rules = more(rules, loaded.rules[kind][loaded.rule_count[kind] - 1].number);
    printf("%s: valid, with %d rule%s and %d warning%s\n", path, rules, rules == 1 ? "" : "s",
           found.warnings, found.warnings == 1 ? "" : "s");
    table_free(&loaded);
    return 0;
}

int check_tables(int argc, char **argv)
{
    if (read_words(argc, argv, argc) != COLL_OK)
        return complain(EXIT_USAGE);
    if (optind == argc)
        return complain(fail(EXIT_USAGE, "name a table, as in collinfo check site.json"));
    int code = 0;
    for (int i = optind; i < argc; i++)
        code |= check_table(argv[i]);
    return code;
}

int show_settings(int argc, char **argv)
{
    if (read_words(argc, argv, 0) != COLL_OK)
        return complain(EXIT_USAGE);
    for (const setting *entry = setting_list; entry < setting_list + setting_count; entry++) {
        const char *overruling = setting_overruling_site(entry->name),
                   *value = setting_text_in_effect(entry);
        const site_setting *from = site_default_in_effect(entry->name);
        const char *given = setting_text(entry->name);
        bool is_implied = value && (!given || !*given);
        if (is_implied)
            printf("%s (not set: it is on)\n", entry->name);
        else
            printf("%s%s%s\n", entry->name, value ? "=" : " (not set)", value ? value : "");
        if (overruling)
            printf("    Your %s goes before %s, line %d\n", overruling,
                   site_settings_get()->path.text, from->line);
        else if (from)
            printf("    From %s, line %d\n", site_settings_get()->path.text, from->line);
        else if (value && !is_implied)
            puts("    From the environment");
        printf("    %s\n    Takes %s\n", entry->help, entry->values);
    }
    settings given;
    policy rules;
    if (settings_read(&given) != COLL_OK ||
        policy_load(&given, site_table(), true, &rules) != COLL_OK)
        return complain(EXIT_FAULT);
    settings_print_warnings();
    policy_free(&rules);
    return 0;
}
