#include "support/settings/settings.h"

#include "support/settings/site.h"
#include "support/settings/site_settings.h"
#include "support/text/text.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether the text says "yes" or "no" in one of the usual ways. */
static bool switch_parse(const char *text, bool *on)
{
    static const char *const words[] = {"0",  "1",     "no",   "yes", "off",
                                        "on", "false", "true", "n",   "y"};
    int word = name_find(text, words, LENGTH(words));
    *on = word % 2 == 1;
    return word >= 0;
}

int core_list_pick(const char *list, int index)
{
    int cores[CPU_SETSIZE], count = 0;
    while (list && count < CPU_SETSIZE && isdigit((unsigned char)*list)) {
        char *rest;
        long core = strtol(list, &rest, 10);
        if (core >= CPU_SETSIZE)
            break;
        cores[count++] = (int)core;
        if (!*rest)
            return cores[index % count];
        list = *rest == ',' ? rest + 1 : NULL;
    }
    return -1;
}

static bool parse_switch(const char *text, void *field)
{
    return switch_parse(text, field);
}
static bool parse_size(const char *text, void *field)
{
    return size_parse(text, field);
}

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return true;
}

static bool parse_switch_or_text(const char *text, void *field)
{
    bool on;
    return parse_text(!switch_parse(text, &on) ? text : on ? "1" : NULL, field);
}

static bool parse_file(const char *text, void *field)
{
    bool on;
    return switch_parse(text, &on) ? !on : parse_text(text, field);
}

static bool parse_rows(const char *text, void *field)
{
    char *rest;
    size_t rows = strtoul(text, &rest, 10);
    bool is_all = names_equal(text, "all");
    *(size_t *)field = is_all ? SIZE_MAX : rows;
    return is_all || (isdigit((unsigned char)*text) && !*rest);
}

static bool parse_cores(const char *text, void *field)
{
    return core_list_pick(text, 0) >= 0 && parse_text(text, field);
}

static bool parse_seconds(const char *text, void *field)
{
    char *rest;
    double seconds = strtod(text, &rest);
    *(double *)field = seconds;
    return rest != text && (!*rest || names_equal(rest, "s")) && seconds >= 0 && isfinite(seconds);
}

static bool parse_transport(const char *text, void *field)
{
    static const char *const names[] = {"auto", "ucx", "host"};
    int kind = name_find(text, names, LENGTH(names));
    *(transport_kind *)field = (transport_kind)more(kind, 0);
    return kind >= 0;
}

static bool parse_wait(const char *text, void *field)
{
    static const char *const names[] = {"auto", "spin", "yield", "sleep"};
    int mode = name_find(text, names, LENGTH(names));
    *(wait_mode *)field = (wait_mode)more(mode, 0);
    return mode >= 0;
}

#define FIELD(name) offsetof(settings, name)

const setting setting_list[] = {
    {"COLL_TABLE", "a file", "Tuning rules, which go before measuring and the cost model",
     parse_text, FIELD(table), false},
    {"COLL_ALGORITHM", "ring, or allreduce:ring,bcast:binomial",
     "Algorithms that go before any table", parse_text, FIELD(algorithm), true},
    {"COLL_MEASURE", "0 or 1",
     "Tries algorithms on the program's own calls, and keeps the fastest. On unless 0",
     parse_switch, FIELD(measure), true},
    {"COLL_DISABLE", "1, or alltoall,scan", "Collectives left to the host MPI",
     parse_switch_or_text, FIELD(disable), true},
    {"COLL_REPORT", "1, or a file", "At exit, the calls, their time, and what was chosen and why",
     parse_switch_or_text, FIELD(report), true},
    {"COLL_REPORT_ROWS", "all, or a number", "The rows to print, in place of those that matter",
     parse_rows, FIELD(report_rows), false},
    {"COLL_COMPARE", "0 or 1", "Alternates with the host MPI, and says at exit what libcoll saves",
     parse_switch, FIELD(compare), true},
    {"COLL_TUNE", "a file", "Adds what measuring has found to this table", parse_file, FIELD(tune),
     true},
    {"COLL_CHECK", "0 or 1",
     "Compares each call's collective, root, size, type and operation across ranks", parse_switch,
     FIELD(check), true},
    {"COLL_TIMEOUT", "seconds", "Ends a stuck collective, naming the ranks that never came",
     parse_seconds, FIELD(timeout), true},
    {"COLL_REPRODUCIBLE", "0 or 1",
     "Gives long sums too the order that short ones have on any placement", parse_switch,
     FIELD(reproducible), true},
    {"COLL_TRANSPORT", "auto, ucx or host", "What carries messages", parse_transport,
     FIELD(transport), true},
    {"COLL_POOL", "a size such as 64M", "Shared memory a node; 0 for none", parse_size, FIELD(pool),
     true},
    {"COLL_HOST_BUFFERS", "0 or 1",
     "Says that no buffer is GPU memory, so that libcoll need not check", parse_switch,
     FIELD(host_buffers), true},
    {"COLL_HELPER_CORES", "cores such as 3,7",
     "Spare cores for the helper threads of a node's ranks, in turn", parse_cores,
     FIELD(helper_cores), false},
    {"COLL_WAIT", "auto, spin, yield or sleep", "What a waiting rank does with its core",
     parse_wait, FIELD(wait), false},
};
const int setting_count = LENGTH(setting_list);

static const char prefix[] = "COLL_";

static bool is_setting(const char *name)
{
    for (int i = 0; i < setting_count; i++)
        if (strcmp(name, setting_list[i].name) == 0)
            return true;
    return false;
}

/* Returns the setting that the user probably meant: one name is a prefix of the other, or they
 * differ by a typo. NULL if none is close. */
static const char *setting_resembling(const char *name)
{
    enum { SHORTEST_START = 3 };
    const size_t skip = sizeof prefix - 1;
    name += strncmp(name, prefix, skip) == 0 ? skip : 0;
    const char *names[LENGTH(setting_list)];
    for (int i = 0; i < setting_count; i++)
        names[i] = setting_list[i].name + skip;
    for (int i = 0; i < setting_count; i++) {
        size_t common = smaller(strlen(name), strlen(names[i]));
        if (common >= SHORTEST_START && strncasecmp(name, names[i], common) == 0)
            return setting_list[i].name;
    }
    int nearest = name_nearest(name, names, setting_count);
    return nearest < 0 ? NULL : setting_list[nearest].name;
}

/* Whether an entry of the environment starts with COLL_ but is not a setting. */
static bool is_stranger(const char *entry, phrase *name)
{
    if (strncmp(entry, prefix, sizeof prefix - 1) != 0)
        return false;
    snprintf(name->text, sizeof name->text, "%.*s", (int)strcspn(entry, "="), entry);
    return !is_setting(name->text);
}

static phrase unknown_name_text(const char *name)
{
    const char *meant = setting_resembling(name);
    phrase text;
    if (meant)
        snprintf(text.text, sizeof text.text, "%.80s is no setting. Did you mean %s?", name, meant);
    else
        snprintf(text.text, sizeof text.text,
                 "%.80s is no setting; \"collinfo settings\" lists them", name);
    return text;
}

/* Fails with the current message, prefixed by the site file's name and this line number. */
static coll_status fail_at_site_line(int line)
{
    return fail(COLL_ERROR_SETTING, "%s: line %d: %s", site_settings_get()->path.text, line,
                coll_error_message());
}

static coll_status check_site_file(void)
{
    const site_settings *site = site_settings_get();
    if (site->fault && !site->faulty_line)
        return fail(COLL_ERROR_SETTING, "%s: %s", site->path.text, site->fault);
    if (site->fault) {
        explain_failure("%s", site->fault);
        return fail_at_site_line(site->faulty_line);
    }
    for (const site_setting *one = site->list; one < site->list + site->count; one++) {
        if (is_setting(one->name))
            continue;
        explain_failure("%s", unknown_name_text(one->name).text);
        return fail_at_site_line(one->line);
    }
    return COLL_OK;
}

static bool user_turns_on(const char *name)
{
    const char *text = getenv(name);
    bool on;
    return text && *text && (!switch_parse(text, &on) || on);
}

const char *setting_overruling_site(const char *name)
{
    static const char *const exclusive[2] = {"COLL_COMPARE", "COLL_TUNE"};
    for (int i = 0; i < 2; i++)
        if (strcmp(name, exclusive[i]) == 0 && site_default_in_effect(name) &&
            user_turns_on(exclusive[1 - i]))
            return exclusive[1 - i];
    return NULL;
}

/* Intel MPI's users ask for the same bits on any placement with I_MPI_CBWR=1 or 2. */
static bool is_on_unless_set(const char *name)
{
    return strcmp(name, "COLL_MEASURE") == 0 ||
           (strcmp(name, "COLL_REPRODUCIBLE") == 0 && user_turns_on("I_MPI_CBWR"));
}

const char *setting_text_in_effect(const setting *entry)
{
    const char *text = setting_overruling_site(entry->name) ? NULL : setting_text(entry->name);
    return (!text || !*text) && is_on_unless_set(entry->name) ? "1" : text;
}

coll_status settings_read(settings *values)
{
    *values = (settings){.pool = POOL_AUTOMATIC};
    coll_status status = check_site_file();
    if (status != COLL_OK)
        return status;
    for (const setting *entry = setting_list; entry < setting_list + setting_count; entry++) {
        const char *text = setting_text_in_effect(entry);
        if (!text || !*text || entry->parse(text, (char *)values + entry->field))
            continue;
        status = fail(COLL_ERROR_SETTING, "%s=%s: expected %s", entry->name, text, entry->values);
        const site_setting *from = site_default_in_effect(entry->name);
        return from ? fail_at_site_line(from->line) : status;
    }
    values->measure |= values->tune != NULL;
    if (!values->compare || !values->tune)
        return COLL_OK;
    status = fail(COLL_ERROR_SETTING, "COLL_TUNE's trials would spoil COLL_COMPARE. Tune first, "
                                      "and then compare with the table in COLL_TABLE");
    const site_setting *from = site_default_in_effect("COLL_TUNE");
    return from ? fail_at_site_line(from->line) : status;
}

void settings_print_warnings(void)
{
    phrase name;
    for (char **entry = environ; entry && *entry; entry++)
        if (is_stranger(*entry, &name))
            say("%s", unknown_name_text(name.text).text);
    const char *fault = site_exclusions_visit(NULL, NULL);
    if (fault)
        say("%s cannot be read in full: %s", site_path("exclude").text, fault);
}

uint64_t setting_fingerprint(const setting *entry)
{
    const char *text = setting_text_in_effect(entry);
    bool on;
    if (text && !*text)
        text = NULL;
    if (text && entry->parse != parse_size && switch_parse(text, &on))
        text = on ? "1" : NULL;
    return hash_text(0, text);
}
