#include "transport/launcher/ranks.h"

#include "transport/bootstrap/pmi_wire.h"
#include "transport/launcher/binding.h"
#include "transport/launcher/console.h"
#include "transport/launcher/environment.h"
#include "transport/launcher/guard.h"

#include <coll/coll.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LINE = 1 << 20 };
/* How long the children of ranks that have exited may go on writing. */
static const double linger_seconds = 1;

typedef struct stream {
    struct rank *writer;
    int file, number;
    buffer unfinished;
} stream;

typedef struct rank {
    proxy *owner;
    int number;
    pid_t process; /* 0 once it has ended */
    stream streams[2];
    int link; /* for PMI */
    buffer requests, replies;
    bool joined, left, waits, aborted;
} rank;

struct ranks {
    proxy *owner;
    int count, running;
    int input; /* of rank 0 */
    buffer unread;
    double kill_at, linger_until;
    rank each[];
};

static void report(const rank *culprit, failure_kind kind, int status, const char *what)
{
    const launch *job = &culprit->owner->orders.job;
    char sequel[64] = "";
    if (job->size > 2)
        snprintf(sequel, sizeof sequel, "; ending the other %d ranks", job->size - 1);
    proxy_report(culprit->owner, kind, status, "rank %d (%s) %s%s", culprit->number,
                 job->hosts[job->host_of[culprit->number]].name, what,
                 job->size == 2 ? "; ending the other rank" : sequel);
}

/* Starting. */

static void set_number(const char *name, int value)
{
    setenv(name, text_of("%d", value), true);
}

/* A child that cannot become the program tells its proxy, so that the job says so only once. */
static _Noreturn void give_up(int link, const char *step)
{
    dprintf(link, "cmd=unstarted step=%s errno=%d\n", step, errno);
    _exit(EXIT_NOT_FOUND);
}

static _Noreturn void become_rank(const ranks *all, const rank *self, int link)
{
    const launch *job = &all->owner->orders.job;
    const program *wanted = program_of(job, self->number);
    environment_export(wanted, "");
    set_number("PMI_RANK", self->number);
    set_number("PMI_SIZE", job->size);
    set_number("PMI_FD", link);
    set_number("MPI_LOCALRANKID", (int)(self - all->each));
    set_number("MPI_LOCALNRANKS", all->count);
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

static void report_unstarted(const rank *child, const char *news)
{
    const launch *job = &child->owner->orders.job;
    const program *wanted = program_of(job, child->number);
    int error = pmi_number(news, "errno", 0);
    bool folder = pmi_says(news, "step", "folder");
    proxy_report(child->owner, FAILURE_FIRM,
                 error == ENOENT && !folder ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN,
                 "cannot %s %s on %s: %s", folder ? "enter" : "run",
                 shell_quoted(folder ? wanted->folder : wanted->command.at[0]),
                 job->hosts[job->host_of[child->number]].name, strerror(error));
}

static bool start_rank(ranks *all, rank *child, hwloc_const_cpuset_t processors)
{
    int in[2] = {-1, -1}, out[2] = {-1, -1}, error[2] = {-1, -1}, link[2] = {-1, -1};
    pid_t proxy = getpid(), process = -1;
    if (open_pipe(in, 1) && open_pipe(out, 0) && open_pipe(error, 0) &&
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link) == 0 &&
        fcntl(link[0], F_SETFL, O_NONBLOCK) == 0)
        process = fork();
    if (process == 0) {
        /* Above the numbers that shell scripts use, and open across exec. */
        int inherited = fcntl(link[1], F_DUPFD, 10);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != proxy)
            _exit(EXIT_LAUNCH);
        become_child((int[]){in[0], out[1], error[1]});
        if (processors)
            binding_apply(processors);
        become_rank(all, child, inherited);
    }
    if (process < 0)
        report(child, FAILURE_FIRM, EXIT_LAUNCH, text_of("cannot be started: %s", strerror(errno)));
    else {
        setpgid(process, process); /* here too, or an early signal would miss it */
        child->process = process;
        all->running++;
    }
    child->streams[0].file = out[0];
    child->streams[1].file = error[0];
    child->link = link[0];
    if (child->number == 0)
        all->input = in[1];
    else
        close_file(&in[1]);
    close_file(&in[0]);
    close_file(&out[1]);
    close_file(&error[1]);
    close_file(&link[1]);
    return process > 0;
}

ranks *ranks_start(proxy *owner)
{
    const launch *job = &owner->orders.job;
    int *numbers = allocate(job->size, sizeof *numbers);
    int count = ranks_on(job, owner->orders.hosts.first, numbers);
    ranks *all = allocate(1, sizeof *all + count * sizeof(rank));
    *all = (ranks){.owner = owner, .count = count, .input = -1};
    hwloc_cpuset_t *processors = binding_plan(job->map, job->bind, count);
    bool starting = true;
    for (int i = 0; i < count; i++) {
        rank *child = &all->each[i];
        *child =
            (rank){.owner = owner,
                   .number = numbers[i],
                   .streams = {{child, -1, STDOUT_FILENO, {0}}, {child, -1, STDERR_FILENO, {0}}},
                   .link = -1};
        starting = starting && start_rank(all, child, processors ? processors[i] : NULL);
    }
    free(processors);
    free(numbers);
    return all;
}

/* Streams. */

static void pass_on(stream *from, size_t bytes)
{
    if (bytes)
        record_add(&from->writer->owner->output, from->writer->number, from->number,
                   from->unfinished.data, bytes);
    buffer_drop(&from->unfinished, bytes);
}

static void close_stream(stream *from)
{
    pass_on(from, from->unfinished.used);
    close_file(&from->file);
}

static ssize_t read_lines(stream *from)
{
    buffer *text = &from->unfinished;
    ssize_t bytes = buffer_read(text, from->file);
    if (bytes < 0)
        close_stream(from);
    if (bytes <= 0)
        return bytes;
    const char *newline = memrchr(text->data + text->used - bytes, '\n', bytes);
    /* Someone at a terminal has to see a prompt before answering it. */
    bool prompts = from->writer->number == 0 && from->writer->owner->orders.job.interactive &&
                   !newline && text->used < 256;
    if (newline)
        pass_on(from, newline + 1 - text->data);
    if (prompts || text->used >= LONGEST_LINE)
        pass_on(from, text->used);
    return bytes;
}

static void on_output(void *from)
{
    read_lines(from);
}

/* Takes what is in the pipe now, though a rank's child may be adding more. */
static void drain(stream *from)
{
    int waiting = 0;
    if (from->file < 0 || ioctl(from->file, FIONREAD, &waiting) != 0)
        return;
    for (ssize_t left = waiting, bytes; left >= 0 && (bytes = read_lines(from)) > 0;)
        left -= bytes;
}

static void write_input(void *context)
{
    ranks *all = context;
    if (!buffer_write(&all->unread, all->input))
        close_file(&all->input);
    else if (all->unread.used == 0)
        proxy_input_taken(all->owner);
}

void ranks_feed(ranks *all, const void *data, size_t bytes)
{
    if (bytes == 0)
        close_file(&all->input);
    buffer_add(&all->unread, data, bytes);
}

/* Requests. */

static void write_replies(void *context)
{
    rank *asker = context;
    if (!buffer_write(&asker->replies, asker->link))
        buffer_drop(&asker->replies, asker->replies.used);
}

static void report_abort(rank *asker, const char *request)
{
    int code = pmi_number(request, "exitcode", 1);
    asker->aborted = true;
    drain(&asker->streams[0]);
    drain(&asker->streams[1]);
    report(asker, FAILURE_ECHO, code && code % 256 == 0 ? 1 : code & 255,
           text_of("aborted the job with code %d", code));
}

static void answer(rank *asker, const char *request)
{
    if (pmi_says(request, "cmd", "unstarted")) {
        report_unstarted(asker, request);
        return;
    }
    switch (pmi_serve(&asker->owner->pmi, asker->number, request, &asker->replies)) {
    case PMI_JOINED:
        asker->joined = true;
        asker->left = false;
        break;
    case PMI_WAITS:
        asker->waits = true;
        break;
    case PMI_LEFT:
        asker->left = true;
        break;
    case PMI_ABORTED:
        report_abort(asker, request);
        break;
    case PMI_UNKNOWN:
        report(asker, FAILURE_FIRM, 1,
               text_of("asked for \"%.60s\", but collrun serves only PMI-1, without spawning",
                       request));
        break;
    case PMI_NOTHING:
        break;
    }
}

static void read_requests(void *context)
{
    rank *asker = context;
    buffer *text = &asker->requests;
    if (buffer_read(text, asker->link) < 0 || text->used > LONGEST_LINE) {
        close_file(&asker->link);
        return;
    }
    for (char *end; text->used && (end = memchr(text->data, '\n', text->used));) {
        *end = '\0';
        answer(asker, text->data);
        buffer_drop(text, end + 1 - text->data);
    }
    write_replies(asker);
}

void ranks_count(const ranks *all, attendance *count)
{
    count->members += all->count;
    for (const rank *one = all->each; one < all->each + all->count; one++) {
        count->waiting += one->waits;
        if (!one->process && !one->waits && count->absent_rank < 0)
            count->absent_rank = one->number;
    }
}

void ranks_release(ranks *all)
{
    for (rank *one = all->each; one < all->each + all->count; one++) {
        one->waits = false;
        buffer_print(&one->replies, PMI_BARRIER_OUT);
        write_replies(one);
    }
}

/* Ending. */

static bool could_be_an_echo(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) == 1 || WEXITSTATUS(status) == COLL_ERROR_PEER
                             : WTERMSIG(status) == SIGABRT || WTERMSIG(status) == SIGPIPE;
}

static void judge_exit(const rank *ended, int status)
{
    bool in_job = ended->joined && !ended->left;
    if (ended->aborted)
        return;
    if (status != 0)
        report(ended,
               ended->left                          ? FAILURE_UNHURRIED
               : in_job && could_be_an_echo(status) ? FAILURE_ECHO
                                                    : FAILURE_FIRM,
               WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status),
               ending_text(status).text);
    else if (in_job && ended->owner->orders.job.size > 1)
        report(ended, FAILURE_UNHURRIED, 1, "exited without finalizing");
}

void ranks_note_exit(ranks *all, pid_t process, int status)
{
    for (rank *one = all->each; one < all->each + all->count; one++) {
        if (one->process != process)
            continue;
        one->process = 0;
        if (one->link >= 0)
            read_requests(one);
        drain(&one->streams[0]);
        drain(&one->streams[1]);
        judge_exit(one, status);
        if (all->owner->ending)
            kill(-process, SIGKILL);
        all->running--;
    }
}

void ranks_signal(ranks *all, int signal)
{
    for (const rank *one = all->each; one < all->each + all->count; one++)
        if (one->process && kill(-one->process, signal) != 0)
            kill(one->process, signal);
}

void ranks_end(ranks *all, int signal)
{
    ranks_signal(all, signal);
    ranks_signal(all, SIGCONT);
    all->kill_at = seconds_now() + GRACE_SECONDS;
}

void ranks_tend(ranks *all)
{
    double now = seconds_now();
    if (all->kill_at > 0 && now >= all->kill_at) {
        /* A rank that is stuck in the kernel would never be reaped, so none is waited for. */
        ranks_signal(all, SIGKILL);
        for (int i = 0; i < all->count; i++)
            all->each[i].process = 0;
        all->running = 0;
        all->kill_at = 0;
        all->linger_until = now;
    }
    if (all->running > 0)
        return;
    if (all->linger_until == 0)
        all->linger_until = now + (all->owner->ending ? 0 : linger_seconds);
    for (int i = 0; i < 2 * all->count && now >= all->linger_until; i++) {
        drain(&all->each[i / 2].streams[i % 2]);
        close_stream(&all->each[i / 2].streams[i % 2]);
    }
}

bool ranks_are_finished(const ranks *all)
{
    for (const rank *one = all->each; one < all->each + all->count; one++)
        if (one->process || one->streams[0].file >= 0 || one->streams[1].file >= 0)
            return false;
    return true;
}

void ranks_watch(ranks *all, events *round)
{
    for (rank *one = all->each; one < all->each + all->count; one++) {
        for (int i = 0; i < 2 && proxy_has_room_for_output(all->owner); i++)
            events_watch(round, &one->streams[i].file, POLLIN, on_output, &one->streams[i]);
        if (one->replies.used)
            events_watch(round, &one->link, POLLOUT, write_replies, one);
        else
            events_watch(round, &one->link, POLLIN, read_requests, one);
    }
    if (all->unread.used)
        events_watch(round, &all->input, POLLOUT, write_input, all);
    if (!ranks_are_finished(all)) {
        events_wake_by(round, all->kill_at);
        events_wake_by(round, all->linger_until);
    }
}
