#include "tools/collrun/planning/slurm.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void refuse(const char *variable)
{
    die(EXIT_USAGE, "cannot read %s=%.200s", variable, getenv(variable));
}

static long take_number(const char **text, const char *where)
{
    if (!isdigit((unsigned char)**text) || strspn(*text, "0123456789") > 18)
        refuse(where);
    return strtol(*text, (char **)text, 10);
}

/* Adds every name that is `start` and then a match of the pattern: "rack[1-2]n[08-10]". */
static void expand(words *names, const char *start, const char *pattern, const char *where)
{
    int plain = (int)strcspn(pattern, "[");
    if (names->count == MOST_RANKS)
        die(EXIT_USAGE, "%s: more than %d hosts", where, MOST_RANKS);
    if (!pattern[plain]) {
        words_add(names, text_of("%s%s", start, pattern));
        return;
    }
    const char *range = pattern + plain, *end = strchr(range, ']');
    if (!end)
        refuse(where);
    while (range++ != end) {
        int width = (int)strspn(range, "0123456789");
        long first = take_number(&range, where), last = first;
        if (*range == '-') {
            range++;
            last = take_number(&range, where);
        }
        if (last < first || last - first >= MOST_RANKS || (*range != ',' && range != end))
            refuse(where);
        for (long number = first; number <= last; number++) {
            char *longer = text_of("%s%.*s%0*ld", start, plain, pattern, width, number);
            expand(names, longer, end + 1, where);
            free(longer);
        }
    }
}

static words node_names(const char *nodes, const char *where)
{
    char *patterns = text_of("%s", nodes);
    bool in_brackets = false;
    for (char *letter = patterns; *letter; letter++) {
        in_brackets = *letter == '[' || (in_brackets && *letter != ']');
        if (*letter == ',' && !in_brackets)
            *letter = ' ';
    }
    words names = {0}, each = words_split(patterns, " ");
    for (int i = 0; i < each.count; i++)
        expand(&names, "", each.at[i], where);
    free(each.at);
    free(patterns);
    return names;
}

void slurm_refuse_heterogeneous_job(hostlist *list, const char *nodes, const char *where)
{
    (void)list, (void)nodes, (void)where;
    die(EXIT_USAGE, "this is a heterogeneous job, and one step of Slurm's reaches only its first "
                    "component. Name that one's hosts with --hosts, or any with --hosts and "
                    "--launcher ssh");
}

void slurm_read_allocation(hostlist *list, const char *nodes, const char *where)
{
    words names = node_names(nodes, where);
    const char *variable =
        getenv("SLURM_TASKS_PER_NODE") ? "SLURM_TASKS_PER_NODE" : "SLURM_JOB_CPUS_PER_NODE";
    const char *counts = getenv(variable);
    long slots = 1, repeats = counts ? 0 : names.count;
    for (int i = 0; i < names.count; i++, repeats--) {
        if (counts && repeats == 0) {
            /* A shell inside a step is told of the step's nodes only. */
            if (!*counts)
                break;
            slots = take_number(&counts, variable);
            repeats = 1;
            if (strncmp(counts, "(x", 2) == 0) {
                counts += 2;
                repeats = take_number(&counts, variable);
                if (*counts++ != ')')
                    refuse(variable);
            }
            if (slots > MOST_RANKS || repeats == 0 || (*counts && *counts++ != ','))
                refuse(variable);
        }
        hostlist_add(list, names.at[i], (int)slots, where);
    }
    free(names.at);
}

void slurm_forget_layout_of_tasks(void)
{
    /* A step that asks for no GPUs gets all of the job's. */
    static const char *const names[] = {"SLURM_NTASKS_PER_GPU",
                                        "SLURM_NTASKS_PER_TRES",
                                        "SLURM_NTASKS_PER_CORE",
                                        "SLURM_GPUS_PER_TASK",
                                        "SLURM_TRES_PER_TASK",
                                        "SLURM_CPUS_PER_TASK",
                                        "SRUN_CPUS_PER_TASK",
                                        "SLURM_CPUS_PER_GPU",
                                        "SLURM_GPUS",
                                        "SLURM_GPUS_PER_SOCKET",
                                        "SLURM_GPU_BIND",
                                        "SLURM_TRES_BIND",
                                        "SLURM_MEM_BIND",
                                        "SLURM_HINT",
                                        "SLURM_DISTRIBUTION",
                                        "SLURM_EXACT"};
    for (size_t i = 0; i < LENGTH(names); i++)
        unsetenv(names[i]);
}
