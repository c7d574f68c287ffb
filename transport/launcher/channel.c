#include "transport/launcher/channel.h"

#include "transport/launcher/console.h"
#include "transport/launcher/guard.h"
#include "transport/launcher/launchers.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void start_launcher(channel *way)
{
    proxy *owner = way->owner;
    const launch *job = &owner->orders.job;
    words command = launcher_command(job, way->hosts, way->ticket);
    if (way->ticket && job->launcher_command.count == 0) {
        proxy_say(owner, "on %s, run: %s", job->hosts[way->hosts.first].name, shell_line(command));
        return;
    }
    if (owner->chosen && owner->chosen->verbose)
        proxy_say(owner, "running %s", shell_line(command));
    char *excuse = text_of("cannot run %s\n", command.at[0]);
    int in[2], out[2];
    if (!open_pipe(in, 1) || !open_pipe(out, 0) || (way->process = fork()) < 0)
        die(EXIT_LAUNCH, "cannot start %s: %s", command.at[0], strerror(errno));
    if (way->process == 0) {
        become_child((int[]){in[0], out[1], out[1]});
        execv(command.at[0], (char *const *)command.at);
        _exit(write(STDERR_FILENO, excuse, strlen(excuse)) < 0 ? EXIT_LAUNCH : EXIT_NOT_FOUND);
    }
    close(in[0]);
    close(out[1]);
    way->lifeline = in[1];
    way->chatter = out[0];
    free(excuse);
    free(command.at);
}

static bool goes_by_ticket(const proxy *owner)
{
    return launcher_named(owner->orders.job.launcher)->delivery == BY_TICKET;
}

void channel_open(channel *way, proxy *owner, subtree hosts)
{
    *way = (channel){.owner = owner, .hosts = hosts, .lifeline = -1, .chatter = -1};
    if (!goes_by_ticket(owner))
        start_launcher(way);
}

static void discard_ticket(channel *way)
{
    if (way->ticket)
        unlink(way->ticket);
    free(way->ticket);
    way->ticket = NULL;
}

/* In the home folder, as the likeliest to be shared between hosts. */
static bool write_ticket(channel *way)
{
    const char *home = getenv("HOME");
    char *path =
        text_of("%s/.collrun-XXXXXX", home ? home : way->owner->orders.job.programs->folder);
    int file = mkostemp(path, O_CLOEXEC);
    while (file >= 0 && way->unsent.used && buffer_write(&way->unsent, file))
        continue;
    bool written = file >= 0 && way->unsent.used == 0 && close(file) == 0;
    if (!written)
        proxy_report(way->owner, FAILURE_FIRM, EXIT_LAUNCH, "cannot write %s: %s", path,
                     strerror(errno));
    way->ticket = path;
    return written;
}

static void send_brief(void *context)
{
    channel *way = context;
    if (!buffer_write(&way->unsent, way->lifeline))
        buffer_free(&way->unsent);
}

void channel_brief(channel *way, const brief *orders)
{
    way->unsent = brief_pack(orders);
    if (!goes_by_ticket(way->owner))
        send_brief(way);
    else if (write_ticket(way))
        start_launcher(way);
}

static void pass_lines(channel *way, size_t within)
{
    const char *newline = within ? memrchr(way->said.data, '\n', within) : NULL;
    size_t bytes = newline ? (size_t)(newline + 1 - way->said.data) : 0;
    /* What launchers say of a job that is being ended is noise. */
    if (bytes && !way->owner->ending)
        record_add(&way->owner->output, NO_RANK, STDERR_FILENO, way->said.data, bytes);
    buffer_drop(&way->said, bytes);
}

static void read_chatter(void *context)
{
    channel *way = context;
    if (buffer_read(&way->said, way->chatter) < 0)
        close_file(&way->chatter);
    if (way->trusted || way->said.used > 64 * KIB)
        pass_lines(way, way->said.used);
}

void channel_watch(channel *way, events *round)
{
    if (way->unsent.used)
        events_watch(round, &way->lifeline, POLLOUT, send_brief, way);
    if (proxy_has_room_for_output(way->owner))
        events_watch(round, &way->chatter, POLLIN, read_chatter, way);
}

void channel_trust(channel *way)
{
    way->trusted = true;
    pass_lines(way, way->said.used);
    discard_ticket(way);
}

void channel_close(channel *way)
{
    close_file(&way->lifeline);
    discard_ticket(way);
}

const char *channel_last_words(channel *way)
{
    static const char our_prefix[] = "collrun: ";
    buffer *said = &way->said;
    if (way->chatter >= 0)
        buffer_read(said, way->chatter);
    while (said->used && isspace((unsigned char)said->data[said->used - 1]))
        said->data[--said->used] = '\0';
    pass_lines(way, said->used);
    if (said->used && strncmp(said->data, our_prefix, strlen(our_prefix)) == 0)
        buffer_drop(said, strlen(our_prefix));
    return said->used ? said->data : "";
}
