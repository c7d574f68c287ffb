#include "tools/collrun/planning/launchers.h"

#include "support/text/text.h"
#include "tools/collrun/planning/placement.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_proxy(words *command, const launch *job, subtree hosts, const char *ticket)
{
    (void)hosts;
    words_add(command, job->collrun_path);
    words_add(command, "--proxy");
    if (ticket)
        words_add(command, ticket);
}

/* For tools that hand their words to a shell on the host. */
static void add_host_and_line(words *command, const launch *job, subtree hosts, const char *ticket)
{
    (void)ticket;
    words_add(command, job->hosts[hosts.first].name);
    words_add(command, shell_quoted(job->collrun_path));
    words_add(command, "--proxy");
}

static void add_rsh(words *command, const launch *job, subtree hosts, const char *ticket)
{
    if (*job->hosts[hosts.first].user) {
        words_add(command, "-l");
        words_add(command, job->hosts[hosts.first].user);
    }
    add_host_and_line(command, job, hosts, ticket);
}

static void add_ssh(words *command, const launch *job, subtree hosts, const char *ticket)
{
    /* A terminal would garble the brief, and nobody is there to answer a prompt. */
    words_add(command, "-xT");
    words_add(command, "-oBatchMode=yes");
    add_rsh(command, job, hosts, ticket);
}

static void add_srun(words *command, const launch *job, subtree hosts, const char *ticket)
{
    static const char *const always[] = {
        "--ntasks-per-node=1", "--overlap",   "--whole",  "--cpu-bind=none",
        "--mpi=none",          "--input=all", "--wait=0", "--kill-on-bad-exit=1",
    };
    buffer nodes = {0};
    for (int i = hosts.first; i < hosts.end; i++)
        buffer_print(&nodes, "%s%s", nodes.used ? "," : "--nodelist=", job->hosts[i].name);
    words_add(command, nodes.data);
    words_add(command, text_of("--nodes=%d", hosts.end - hosts.first));
    words_add(command, text_of("--ntasks=%d", hosts.end - hosts.first));
    for (size_t i = 0; i < LENGTH(always); i++)
        words_add(command, always[i]);
    /* From 23.11 on, Slurm announces this flag to launchers in Hydra's variable. With it, the step
     * takes no resources. */
    const char *advice = getenv("HYDRA_LAUNCHER_EXTRA_ARGS");
    if (advice && strstr(advice, "--external-launcher"))
        words_add(command, "--external-launcher");
    add_proxy(command, job, hosts, ticket);
}

static void add_pbs(words *command, const launch *job, subtree hosts, const char *ticket)
{
    words_add(command, job->hosts[hosts.first].name);
    add_proxy(command, job, hosts, ticket);
}

static void add_qrsh(words *command, const launch *job, subtree hosts, const char *ticket)
{
    words_add(command, "-inherit");
    words_add(command, "-V");
    add_host_and_line(command, job, hosts, ticket);
}

const launcher launchers[] = {
    {"fork", NULL, NULL, 90, BY_STDIN, true, add_proxy},
    {"slurm", "srun", "SLURM_JOB_ID", 60, BY_SHARED_STDIN, false, add_srun},
    {"pbs", "pbs_tmrsh", "PBS_JOBID", 50, BY_TICKET, false, add_pbs},
    {"lsf", "blaunch", "LSB_JOBID", 40, BY_STDIN, false, add_host_and_line},
    {"sge", "qrsh", "PE_HOSTFILE", 30, BY_STDIN, false, add_qrsh},
    {"ssh", "ssh", NULL, 20, BY_STDIN, true, add_ssh},
    {"rsh", "rsh", NULL, 10, BY_STDIN, true, add_rsh},
    {"manual", NULL, NULL, 0, BY_TICKET, false, add_proxy},
};
const int launcher_count = LENGTH(launchers);

const launcher *launcher_named(const char *name)
{
    const char *names[LENGTH(launchers)];
    for (int i = 0; i < launcher_count; i++)
        names[i] = launchers[i].name;
    int found = name_find(name, names, launcher_count);
    if (found < 0)
        die(EXIT_USAGE, "no launcher \"%s\". %s", name,
            name_hint(name, names, launcher_count).text);
    return &launchers[found];
}

/* Finds a tool, and returns its full path, since other hosts run it too. NULL if it is not
 * found. */
static const char *find_tool(const char *name)
{
    if (strchr(name, '/'))
        return access(name, X_OK) != 0 ? NULL
               : *name == '/'          ? name
                                       : text_of("%s/%s", get_current_dir_name(), name);
    const char *path = getenv("PATH"), *sge = getenv("SGE_ROOT"), *machine = getenv("ARC");
    words folders = words_split(text_of("%s", path ? path : "/usr/bin:/bin"), ":");
    if (sge && machine)
        words_add(&folders, text_of("%s/bin/%s", sge, machine));
    const char *found = NULL;
    for (int i = 0; i < folders.count && !found; i++)
        found = find_tool(text_of("%s/%s", folders.at[i], name));
    free(folders.at);
    return found;
}

/* The tool with any options that --launcher-exec gives it; no words if it is not found. */
static words tool_command(const launcher *way, const options *chosen)
{
    const char *line = chosen->launcher_exec ? chosen->launcher_exec : way->tool;
    words command = words_split(text_of("%s", line), find_tool(line) ? "" : " \t");
    if (command.count && !(command.at[0] = find_tool(command.at[0])))
        command.count = 0;
    return command;
}

suitability launcher_suitability(const launcher *way, const options *chosen)
{
    enum { ASKED_FOR = 100 };
    const launch *job = &chosen->job;
    bool asked = job->launcher && launcher_named(job->launcher) == way;
    if (way->allocation && !getenv(way->allocation))
        return (suitability){0, text_of("%s is not set", way->allocation)};
    words command = way->tool ? tool_command(way, chosen) : (words){0};
    const char *tool = command.count ? command.at[0] : NULL;
    free(command.at);
    if (way->tool && !tool)
        return (suitability){0, text_of("%s is not found",
                                        chosen->launcher_exec ? chosen->launcher_exec : way->tool)};
    if (asked)
        return (suitability){ASKED_FOR, "--launcher asks for it"};
    if (tool && way->allocation)
        return (suitability){way->priority,
                             text_of("%s is set, and %s is there", way->allocation, tool)};
    if (tool)
        return (suitability){way->priority, text_of("%s is there", tool)};
    if (way->priority == 0)
        return (suitability){0, "--launcher does not ask for it"};
    return all_hosts_are_local(job) ? (suitability){way->priority, "all ranks are on this machine"}
                                    : (suitability){0, "some ranks are on other hosts"};
}

const launcher *launcher_choose(const options *chosen)
{
    if (chosen->job.launcher) {
        const launcher *way = launcher_named(chosen->job.launcher);
        return launcher_suitability(way, chosen).priority ? way : NULL;
    }
    const launcher *best = NULL;
    for (const launcher *way = launchers; way < launchers + launcher_count; way++)
        if ((!best || way->priority > best->priority) && launcher_suitability(way, chosen).priority)
            best = way;
    return best;
}

void launcher_adopt(const launcher *way, options *chosen)
{
    launch *job = &chosen->job;
    job->launcher = way->name;
    if (way->tool)
        job->launcher_command = tool_command(way, chosen);
    if (!way->branches_out)
        job->fanout = MOST_RANKS;
    /* Under Slurm, collrun itself may run outside the cores that the job was given. */
    if (way->delivery != BY_SHARED_STDIN)
        keep_local_ranks(job);
}

int branch_count(const launch *job, subtree hosts)
{
    return fewer(hosts.end - hosts.first - 1, job->fanout);
}

subtree branch_hosts(const launch *job, subtree hosts, int index)
{
    long below = hosts.end - hosts.first - 1, count = more(branch_count(job, hosts), 1);
    return (subtree){hosts.first + 1 + (int)(below * index / count),
                     hosts.first + 1 + (int)(below * (index + 1) / count)};
}

words launcher_command(const launch *job, subtree hosts, const char *ticket)
{
    words command = {0};
    for (int i = 0; i < job->launcher_command.count; i++)
        words_add(&command, job->launcher_command.at[i]);
    launcher_named(job->launcher)->add_arguments(&command, job, hosts, ticket);
    return command;
}
