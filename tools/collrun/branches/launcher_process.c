#include "tools/collrun/branches/launcher_process.h"

#include "tools/collrun/planning/launchers.h"
#include "tools/collrun/planning/slurm.h"
#include "tools/collrun/process/console.h"
#include "tools/collrun/process/guard.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void start_launcher(launcher_process *self)
{
    const launch *job = self->job;
    words command = launcher_command(job, self->hosts, self->ticket);
    if (self->ticket && job->launcher_command.count == 0) {
        uplink_say(self->up, "on %s, run: %s", job->hosts[self->hosts.first].name,
                   shell_line(command));
        return;
    }
    if (self->verbose)
        uplink_say(self->up, "running %s", shell_line(command));
    char *complaint = text_of("cannot run %s\n", command.at[0]);
    int in[2], out[2];
    if (!open_pipe(in, 1) || !open_pipe(out, 0) || (self->pid = fork()) < 0)
        die(EXIT_LAUNCH, "cannot start %s: %s", command.at[0], strerror(errno));
    if (self->pid == 0) {
        become_child((int[]){in[0], out[1], out[1]});
        if (strcmp(job->launcher, "slurm") == 0)
            slurm_forget_layout_of_tasks();
        execv(command.at[0], (char *const *)command.at);
        _exit(write(STDERR_FILENO, complaint, strlen(complaint)) < 0 ? EXIT_LAUNCH
                                                                     : EXIT_NOT_FOUND);
    }
    close(in[0]);
    close(out[1]);
    self->lifeline = in[1];
    self->output = out[0];
    free(complaint);
    free(command.at);
}

static bool goes_by_ticket(const launch *job)
{
    return launcher_named(job->launcher)->delivery == BY_TICKET;
}

void launcher_process_open(launcher_process *self, const launch *job, uplink *up, bool verbose,
                           subtree hosts)
{
    *self = (launcher_process){
        .job = job, .up = up, .verbose = verbose, .hosts = hosts, .lifeline = -1, .output = -1};
    if (!goes_by_ticket(job))
        start_launcher(self);
}

static void discard_ticket(launcher_process *self)
{
    if (self->ticket)
        unlink(self->ticket);
    free(self->ticket);
    self->ticket = NULL;
}

/* Writes the brief to a file in the home folder, which is the likeliest to be shared between
 * hosts. */
static bool write_ticket(launcher_process *self)
{
    const char *home = getenv("HOME");
    char *path = text_of("%s/.collrun-XXXXXX", home ? home : self->job->programs->folder);
    int file = mkostemp(path, O_CLOEXEC);
    while (file >= 0 && self->unsent.used && buffer_write(&self->unsent, file))
        continue;
    bool written = file >= 0 && self->unsent.used == 0 && close(file) == 0;
    if (!written)
        uplink_report(self->up, FAILURE_PRIMARY, EXIT_LAUNCH, "cannot write %s: %s", path,
                      strerror(errno));
    self->ticket = path;
    return written;
}

static void send_brief(void *context)
{
    launcher_process *self = context;
    if (!buffer_write(&self->unsent, self->lifeline))
        buffer_free(&self->unsent);
}

void launcher_process_brief(launcher_process *self, const brief *orders)
{
    self->unsent = brief_pack(orders);
    if (!goes_by_ticket(self->job))
        send_brief(self);
    else if (write_ticket(self))
        start_launcher(self);
}

static void pass_lines(launcher_process *self, size_t within)
{
    const char *newline = within ? memrchr(self->said.data, '\n', within) : NULL;
    size_t bytes = newline ? (size_t)(newline + 1 - self->said.data) : 0;
    /* What launchers say of a job that is being ended is noise. */
    if (bytes && !self->up->ending)
        record_add(&self->up->output, NO_RANK, STDERR_FILENO, self->said.data, bytes);
    buffer_drop(&self->said, bytes);
}

static void read_output(void *context)
{
    launcher_process *self = context;
    if (buffer_read(&self->said, self->output) < 0)
        close_file(&self->output);
    if (self->answered || self->said.used > 64 * KIB)
        pass_lines(self, self->said.used);
}

void launcher_process_watch(launcher_process *self, events *round)
{
    if (self->unsent.used)
        events_watch(round, &self->lifeline, POLLOUT, send_brief, self);
    if (uplink_has_room_for_output(self->up))
        events_watch(round, &self->output, POLLIN, read_output, self);
}

void launcher_process_note_answer(launcher_process *self)
{
    self->answered = true;
    pass_lines(self, self->said.used);
    discard_ticket(self);
}

void launcher_process_close(launcher_process *self)
{
    close_file(&self->lifeline);
    discard_ticket(self);
}

const char *launcher_process_last_line(launcher_process *self)
{
    static const char our_prefix[] = "collrun: ";
    buffer *said = &self->said;
    if (self->output >= 0)
        buffer_read(said, self->output);
    while (said->used && isspace((unsigned char)said->data[said->used - 1]))
        said->data[--said->used] = '\0';
    pass_lines(self, said->used);
    if (said->used && strncmp(said->data, our_prefix, strlen(our_prefix)) == 0)
        buffer_drop(said, strlen(our_prefix));
    return said->used ? said->data : "";
}
