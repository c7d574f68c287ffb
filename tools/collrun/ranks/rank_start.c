#include "tools/collrun/ranks/rank_start.h"

#include "tools/collrun/planning/binding.h"
#include "tools/collrun/planning/environment.h"
#include "tools/collrun/process/guard.h"
#include "tools/collrun/ranks/pmix_server.h"
#include "tools/collrun/ranks/rank_failure.h"
#include "transport/bootstrap/pmi_wire.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static void set_number(const char *name, int value)
{
    setenv(name, text_of("%d", value), true);
}

/* Open MPI's PSM transports do not start without this key: two numbers of 16 hexadecimal digits. */
static void set_fabric_key(const launch *job)
{
    buffer text = {0};
    for (int i = 0; i < KEY_BYTES; i++)
        buffer_print(&text, "%s%02x", i == KEY_BYTES / 2 ? "-" : "", job->fabric_key[i]);
    setenv("OMPI_MCA_orte_precondition_transports", text.data, true);
    buffer_free(&text);
}

/* Open MPI 5 can hang if it fetches addresses on demand while a fence collects them in the
 * background. So a job that asks for an asynchronous modex gets no collection. A file's setting
 * cannot be seen here, and is therefore overruled. */
static void rule_out_background_collection(void)
{
    const char *asked = getenv("OMPI_MCA_pmix_base_async_modex");
    if (!asked)
        setenv("OMPI_MCA_pmix_base_async_modex", "0", true);
    else if (strcmp(asked, "0") != 0 && strcasecmp(asked, "false") != 0)
        setenv("OMPI_MCA_pmix_base_collect_data", "0", true);
}

/* A child that cannot execute the program tells its proxy, so that the job prints the error only
 * once. */
static _Noreturn void give_up(int link, const char *step)
{
    dprintf(link, "cmd=unstarted step=%s errno=%d\n", step, errno);
    _exit(EXIT_NOT_FOUND);
}

static _Noreturn void become_rank(const rank *self, int local_rank, int local_ranks, int link,
                                  words for_pmix)
{
    const launch *job = self->job;
    const program *wanted = program_of(job, self->number);
    for (int i = 0; i < for_pmix.count; i++)
        putenv((char *)for_pmix.at[i]);
    set_fabric_key(job);
    environment_export(wanted, "");
    rule_out_background_collection();
    if (*job->preload) {
        const char *others = getenv("LD_PRELOAD");
        setenv("LD_PRELOAD",
               others && *others ? text_of("%s:%s", job->preload, others) : job->preload, true);
    }
    set_number("PMI_RANK", self->number);
    set_number("PMI_SIZE", job->size);
    set_number("PMI_FD", link);
    set_number("COLLRUN_JOB", job->id);
    set_number("MPI_LOCALRANKID", local_rank);
    set_number("MPI_LOCALNRANKS", local_ranks);
    setenv("PWD", wanted->folder, true);
    if (chdir(wanted->folder) != 0)
        give_up(link, "folder");
    char *const *command = (char *const *)wanted->command.at;
    execvp(command[0], command);
    /* Like other launchers, collrun takes "a.out" for "./a.out". */
    if (errno == ENOENT && !strchr(command[0], '/'))
        execvp(text_of("./%s", command[0]), command);
    give_up(link, "program");
}

void rank_report_unstarted(const rank *child, const char *news)
{
    const launch *job = child->job;
    const program *wanted = program_of(job, child->number);
    int error = pmi_number(news, "errno", 0);
    bool folder = pmi_says(news, "step", "folder");
    uplink_report(child->up, FAILURE_PRIMARY,
                  error == ENOENT && !folder ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN,
                  "cannot %s %s on %s: %s", folder ? "enter" : "run",
                  shell_quoted(folder ? wanted->folder : wanted->command.at[0]),
                  job->hosts[job->host_of[child->number]].name, strerror(error));
}

bool rank_start(rank *child, int local_rank, int local_ranks, hwloc_const_cpuset_t processors,
                int *input)
{
    int in[2] = {-1, -1}, out[2] = {-1, -1}, error[2] = {-1, -1}, link[2] = {-1, -1};
    words for_pmix = pmix_variables_of(child->number);
    /* mpirun sets this too. Open MPI then yields while it waits. */
    if (local_ranks > usable_cores())
        words_add(&for_pmix, "OMPI_MCA_mpi_oversubscribe=1");
    pid_t proxy = getpid(), process = -1;
    if (open_pipe(in, 1) && open_pipe(out, 0) && open_pipe(error, 0) &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link) == 0 &&
        fcntl(link[0], F_SETFL, O_NONBLOCK) == 0)
        process = fork();
    if (process == 0) {
        /* The socket's copy is above the descriptors that shell scripts use, and stays open across
         * exec. */
        int inherited = fcntl(link[1], F_DUPFD, 10);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != proxy)
            _exit(EXIT_LAUNCH);
        become_child((int[]){in[0], out[1], error[1]});
        if (processors)
            binding_apply(processors);
        become_rank(child, local_rank, local_ranks, inherited, for_pmix);
    }
    free(for_pmix.at);
    if (process < 0)
        rank_report(child, FAILURE_PRIMARY, EXIT_LAUNCH,
                    text_of("cannot be started: %s", strerror(errno)));
    else {
        setpgid(process, process); /* the child does so too, but an early signal could miss it */
        child->process = process;
    }
    child->streams[0].file = out[0];
    child->streams[1].file = error[0];
    child->link = link[0];
    if (child->number == 0)
        *input = in[1];
    else
        close_file(&in[1]);
    close_file(&in[0]);
    close_file(&out[1]);
    close_file(&error[1]);
    close_file(&link[1]);
    return process > 0;
}
