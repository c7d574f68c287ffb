/* collrun: starts a job on one machine or many. */
#include "support/status.h"
#include "tools/collrun/planning/environment.h"
#include "tools/collrun/planning/launchers.h"
#include "tools/collrun/planning/placement.h"
#include "tools/collrun/planning/preview.h"
#include "tools/collrun/planning/sources.h"
#include "tools/collrun/process/console.h"
#include "tools/collrun/process/guard.h"
#include "tools/collrun/proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* srun gives all proxies the same brief, so each must find its own host in it. */
static void find_own_host(brief *orders)
{
    const char *name = getenv("SLURMD_NODENAME");
    for (int i = 1; name && i < orders->job.host_count; i++)
        if (strcasecmp(orders->job.hosts[i].name, name) == 0) {
            orders->hosts = (subtree){i, i + 1};
            orders->branch = i;
            return;
        }
    die(EXIT_LAUNCH, "Slurm calls this node %s. Name the hosts as Slurm does",
        name ? name : "nothing");
}

static int run_proxy(const char *ticket)
{
    int source = ticket ? open(ticket, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (source < 0)
        die(EXIT_LAUNCH, "cannot read the ticket %s: %s", ticket, strerror(errno));
    brief orders;
    if (!brief_read(source, &orders))
        die(EXIT_LAUNCH, "--proxy got no orders");
    delivery delivery = launcher_named(orders.job.launcher)->delivery;
    if (delivery == BY_SHARED_STDIN)
        find_own_host(&orders);
    environment_adopt(&orders.job);
    if (fork_proxy() == 0)
        proxy_run(&orders, delivery == BY_TICKET ? -1 : source);
    return guard_wait();
}

static void choose_launcher(options *chosen)
{
    const launcher *way = launcher_choose(chosen);
    if (!way) {
        const launcher *wanted =
            launcher_named(chosen->job.launcher ? chosen->job.launcher : "ssh");
        die(EXIT_USAGE, "cannot launch with %s: %s. See collrun --info", wanted->name,
            launcher_suitability(wanted, chosen).reason);
    }
    launcher_adopt(way, chosen);
    if (!(chosen->job.collrun_path = realpath("/proc/self/exe", NULL)))
        die(EXIT_LAUNCH, "cannot find its own file: %s", strerror(errno));
}

static int run_job(options *chosen)
{
    launch *job = &chosen->job;
    environment_adopt(job);
    for (char **variable = environ; variable && *variable; variable++)
        words_add(&job->environment, *variable);
    job->interactive = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    int input[2], output[2];
    if (getentropy(job->key, sizeof job->key) != 0 || getentropy(&job->id, sizeof job->id) != 0 ||
        getentropy(job->fabric_key, sizeof job->fabric_key) != 0 || !open_pipe(input, 0) ||
        !open_pipe(output, 1))
        die(EXIT_LAUNCH, "cannot set up the job: %s", strerror(errno));
    job->id &= INT32_MAX;
    if (fork_proxy() == 0) {
        close(input[1]);
        close(output[0]);
        proxy_run_root(chosen, input[0], output[1]);
    }
    close(input[0]);
    close(output[1]);
    int own_status = console_serve(input[1], output[0], chosen->label), status = guard_wait();
    return status ? status : own_status;
}

int main(int count, char **arguments)
{
    say_as("collrun");
    /* A closed standard stream would give its number to one of our pipes. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            quit(EXIT_LAUNCH);
    if (count > 1 && strcmp(arguments[1], "--proxy") == 0)
        quit(run_proxy(arguments[2]));

    options chosen = options_parse(arguments + 1);
    place_ranks(&chosen.job, source_read(source_choose(&chosen), &chosen), chosen.ranks_per_host);
    if (chosen.info) {
        print_info(&chosen);
        quit(0);
    }
    choose_launcher(&chosen);
    if (chosen.dry_run) {
        print_dry_run(&chosen.job);
        quit(0);
    }
    quit(run_job(&chosen));
}
