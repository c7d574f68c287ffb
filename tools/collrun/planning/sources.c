#include "tools/collrun/planning/sources.h"

#include "tools/collrun/planning/binding.h"
#include "tools/collrun/planning/slurm.h"

#include <stdlib.h>
#include <string.h>

static void read_entries(hostlist *list, const char *value, const char *where)
{
    words entries = words_split(text_of("%s", value), ",\n");
    for (int i = 0; i < entries.count; i++)
        hostlist_add_entry(list, (char *)entries.at[i], where);
    free(entries.at);
}

/* PBS and LoadLeveler write this form too, with a host's name on a line for each of its slots. */
static void read_hostfile(hostlist *list, const char *value, const char *where)
{
    (void)where;
    hostlist_read(list, value, hostlist_add_entry);
}

static void add_pairs(hostlist *list, char *text, int most_words, const char *where)
{
    words parts = words_split(text, " \t");
    int count = fewer(parts.count, most_words);
    if (count % 2)
        die(EXIT_USAGE, "%s: %.80s has no number of slots", where, parts.at[count - 1]);
    for (int i = 0; i < count; i += 2)
        hostlist_add(list, parts.at[i], slots_parse(parts.at[i + 1], where), where);
    free(parts.at);
}

/* Reads pairs of a host and its slots, as in "a 4 b 2". */
static void read_lsf(hostlist *list, const char *value, const char *where)
{
    add_pairs(list, text_of("%s", value), 2 * MOST_RANKS, where);
}

/* Reads a line such as "a 4 all.q@a UNDEFINED". */
static void add_sge_line(hostlist *list, char *line, const char *where)
{
    add_pairs(list, line, 2, where);
}

static void read_sge(hostlist *list, const char *value, const char *where)
{
    (void)where;
    hostlist_read(list, value, add_sge_line);
}

/* Reads a host's name for each slot, as in "a a b". */
static void read_names(hostlist *list, const char *value, const char *where)
{
    words names = words_split(text_of("%s", value), " \t");
    for (int i = 0; i < names.count; i++)
        hostlist_add(list, names.at[i], 1, where);
    free(names.at);
}

static void read_local(hostlist *list, const char *value, const char *where)
{
    (void)value;
    hostlist_add(list, "localhost", usable_cores(), where);
}

const host_source host_sources[] = {
    {"hosts", 100, "--hosts", read_entries},
    {"hostfile", 100, "--hostfile", read_hostfile},
    /* salloc gives a heterogeneous job no SLURM_JOB_NODELIST, so it would run on the login node. */
    {"slurm", 61, "SLURM_JOB_NODELIST_HET_GROUP_1", slurm_refuse_heterogeneous_job},
    {"slurm", 60, "SLURM_JOB_NODELIST", slurm_read_allocation},
    {"pbs", 50, "PBS_NODEFILE", read_hostfile},
    {"lsf", 41, "LSB_MCPU_HOSTS", read_lsf},
    {"lsf", 40, "LSB_HOSTS", read_names},
    {"sge", 30, "PE_HOSTFILE", read_sge},
    {"loadleveler", 21, "LOADL_HOSTFILE", read_hostfile},
    {"loadleveler", 20, "LOADL_PROCESSOR_LIST", read_names},
    {"local", 1, NULL, read_local},
};
const int host_source_count = LENGTH(host_sources);

static const char *value_for(const host_source *source, const options *chosen)
{
    if (!source->needs)
        return "";
    if (*source->needs == '-')
        return source->read == read_entries ? chosen->hosts : chosen->hostfile;
    const char *value = getenv(source->needs);
    return value && *value ? value : NULL;
}

suitability source_suitability(const host_source *source, const options *chosen)
{
    if (!source->needs)
        return (suitability){source->priority, "this machine, with a slot for each core"};
    bool there = value_for(source, chosen);
    return (suitability){there ? source->priority : 0,
                         text_of("%s is %s%s", source->needs, there ? "" : "not ",
                                 *source->needs == '-' ? "given" : "set")};
}

const host_source *source_choose(const options *chosen)
{
    const host_source *best = &host_sources[host_source_count - 1];
    for (const host_source *source = host_sources; source->needs; source++)
        if (value_for(source, chosen) && source->priority > best->priority)
            best = source;
    return best;
}

hostlist source_read(const host_source *source, const options *chosen)
{
    hostlist list = {0};
    const char *where = source->needs ? source->needs : source->name;
    source->read(&list, value_for(source, chosen), where);
    for (int i = 0; i < list.host_count; i++)
        if (list.hosts[i].slots > 0)
            return list;
    die(EXIT_USAGE, "%s names no host with a slot", where);
}
