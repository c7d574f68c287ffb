#include "tools/collrun/planning/preview.h"

#include "tools/collrun/planning/binding.h"
#include "tools/collrun/planning/launchers.h"
#include "tools/collrun/planning/sources.h"

#include <stdio.h>
#include <stdlib.h>

static void print_suitability(const char *name, suitability made, bool wins)
{
    char priority[16] = "-";
    if (made.priority)
        snprintf(priority, sizeof priority, "%d", made.priority);
    printf("%c %-12s %8s  %s\n", wins ? '*' : ' ', name, priority, made.reason);
}

void print_info(const options *chosen)
{
    const host_source *best_source = source_choose(chosen);
    const launcher *best_launcher = launcher_choose(chosen);
    puts("hosts from     priority  why");
    for (const host_source *source = host_sources; source < host_sources + host_source_count;
         source++)
        print_suitability(source->name, source_suitability(source, chosen), source == best_source);
    puts("\nlauncher       priority  why");
    for (const launcher *way = launchers; way < launchers + launcher_count; way++)
        print_suitability(way->name, launcher_suitability(way, chosen), way == best_launcher);
    puts("\n* is chosen; - cannot serve");
}

static char **cores_by_rank(const launch *job)
{
    char **texts = allocate(job->size, sizeof *texts);
    int *ranks = allocate(job->size, sizeof *ranks);
    for (int host = 0; host < job->host_count; host++) {
        int count = ranks_on(job, host, ranks);
        hwloc_cpuset_t *sets = binding_plan(job->map, job->bind, count);
        for (int i = 0; sets && i < count; i++)
            hwloc_bitmap_list_asprintf(&texts[ranks[i]], sets[i]);
        free(sets);
    }
    free(ranks);
    return texts;
}

static void print_command(const launch *job, int from, subtree hosts)
{
    bool by_ticket = launcher_named(job->launcher)->delivery == BY_TICKET;
    printf("%s runs: %s\n",
           job->hosts[job->launcher_command.count || !by_ticket ? from : hosts.first].name,
           shell_line(launcher_command(job, hosts, by_ticket ? "TICKET" : NULL)));
}

static void print_commands(const launch *job, subtree hosts)
{
    for (int i = 0; i < branch_count(job, hosts); i++) {
        subtree branch = branch_hosts(job, hosts, i);
        print_command(job, hosts.first, (subtree){branch.first, branch.first + 1});
        print_commands(job, branch);
    }
}

void print_dry_run(const launch *job)
{
    char **cores = cores_by_rank(job);
    printf("%-6s %-16s %-12s %s\n", "rank", "host", "cores", "command");
    for (int rank = 0; rank < job->size; rank++) {
        char *line = shell_line(program_of(job, rank)->command);
        printf("%-6d %-16s %-12s %s\n", rank, job->hosts[job->host_of[rank]].name,
               cores[rank] ? cores[rank] : "any", line);
        free(line);
    }
    free(cores);
    if (job->host_count == 1)
        return;
    puts("\nThe cores are those of a host like this machine.");
    if (launcher_named(job->launcher)->delivery == BY_SHARED_STDIN)
        print_command(job, 0, (subtree){1, job->host_count});
    else
        print_commands(job, (subtree){0, job->host_count});
}
