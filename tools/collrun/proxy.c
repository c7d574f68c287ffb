#include "tools/collrun/proxy.h"

#include "support/status.h"
#include "tools/collrun/base/job_clock.h"
#include "tools/collrun/branches/branches.h"
#include "tools/collrun/planning/environment.h"
#include "tools/collrun/planning/launchers.h"
#include "tools/collrun/process/console.h"
#include "tools/collrun/process/guard.h"
#include "tools/collrun/ranks/pmix_modex.h"
#include "tools/collrun/ranks/pmix_server.h"
#include "tools/collrun/ranks/ranks.h"

#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct proxy {
    brief orders;
    const options *chosen; /* NULL except in the root */
    ranks *ranks;
    branches *branches;
    uplink up;
    pmi_server pmi;
    int signals;
    int upstream; /* in the root, the pipe to the console; elsewhere, the pipe from the launcher */
    int input;    /* the root's pipe from the console */
    int parent_silence, messages_handled;
    double next_heartbeat, timeout_at;
    bool barrier_reported, done_reported, cut_off;
} proxy;

static const char *host_name(const proxy *self)
{
    return self->orders.job.hosts[self->orders.hosts.first].name;
}

static void end_job(proxy *self, int signal)
{
    self->up.ending = true;
    ranks_end(self->ranks, signal);
    branches_end(self->branches, signal);
}

static void leave(void *context)
{
    proxy *self = context;
    if (self->up.leaving)
        return;
    self->up.leaving = self->up.ending = true;
    close_file(&self->upstream);
    ranks_end(self->ranks, SIGKILL);
    branches_dismiss(self->branches);
}

/* Output and input. Each link carries one piece at a time, so a slow reader slows the writer down
 * and no proxy fills up. */

static void pass_output(proxy *self, bool out_of_turn)
{
    if (self->up.leaving)
        buffer_drop(&self->up.output, self->up.output.used);
    else if (!self->up.is_root)
        uplink_send_output(&self->up, out_of_turn);
    else if (!buffer_write(&self->up.output, self->upstream))
        leave(self);
}

static void pass_input(proxy *self, message piece)
{
    int target = self->orders.job.host_of[0];
    if (target == self->orders.hosts.first)
        ranks_feed(self->ranks, piece.body, piece.bytes);
    else
        branches_send_towards(self->branches, target, piece);
}

static void read_input(void *context)
{
    proxy *self = context;
    buffer piece = {0};
    ssize_t bytes = buffer_read(&piece, self->input);
    if (bytes < 0)
        close_file(&self->input);
    if (bytes != 0) {
        self->up.input_in_flight = true;
        pass_input(self, (message){CONTROL_INPUT, 0, piece.data, piece.used});
    }
    buffer_free(&piece);
}

/* Failures. */

static void end_if_failed(proxy *self, int signal)
{
    if (self->up.ending || !self->up.failure.cause.text)
        return;
    uplink_say(&self->up, "%s", self->up.failure.cause.text);
    end_job(self, signal);
}

static void check_deadlines(proxy *self, events *round)
{
    if (self->timeout_at > 0 && job_clock_now() >= self->timeout_at)
        uplink_report(&self->up, FAILURE_PRIMARY, EXIT_TIMEOUT,
                      "the job has run for its --timeout of %g s; ending it",
                      self->chosen->timeout);
    if (job_clock_now() >= self->up.failure.due)
        end_if_failed(self, SIGTERM);
    if (!self->up.ending) {
        job_clock_watch(round, self->timeout_at);
        job_clock_watch(round, self->up.failure.due);
    }
}

/* The barrier. */

static void release(proxy *self, message pairs)
{
    pmi_learn(&self->pmi, pairs.body, pairs.bytes);
    self->barrier_reported = false;
    branches_release(self->branches, pairs);
    ranks_release(self->ranks, pairs.body, pairs.bytes);
}

static void check_barrier(proxy *self)
{
    barrier_count count = {.absent_rank = -1};
    ranks_count(self->ranks, &count);
    branches_count(self->branches, &count);
    if (count.waiting + count.arriving == 0 || self->barrier_reported || self->up.ending)
        return;
    const launch *job = &self->orders.job;
    if (count.absent_rank >= 0)
        uplink_report(
            &self->up, FAILURE_SECONDARY, 1,
            "rank %d (%s) has exited, but other ranks wait for it to join them; ending them",
            count.absent_rank, job->hosts[job->host_of[count.absent_rank]].name);
    if (count.waiting < count.members)
        return;
    buffer pairs = self->pmi.fresh;
    self->pmi.fresh = (buffer){0};
    self->barrier_reported = true;
    if (self->up.is_root)
        release(self, (message){CONTROL_RELEASE, 0, pairs.data, pairs.used});
    else
        uplink_send(&self->up, (message){CONTROL_BARRIER, 0, pairs.data, pairs.used});
    buffer_free(&pairs);
}

/* Signals and messages. */

static void route_modex(proxy *self, message content)
{
    int target = content.number;
    if (target == self->orders.hosts.first)
        pmix_modex_receive(content.body, content.bytes);
    else if (target > self->orders.hosts.first && target < self->orders.hosts.end)
        branches_send_towards(self->branches, target, content);
    else if (!self->up.is_root)
        uplink_send(&self->up, content);
}

static void send_modex(proxy *self)
{
    int target;
    for (buffer content; pmix_modex_take(&target, &content); buffer_free(&content))
        route_modex(self, (message){CONTROL_MODEX, target, content.data, content.used});
}

static void pass_signal(proxy *self, int signal)
{
    /* A proxy that is leaving must not pause its clock, since no SIGCONT may ever reach it. */
    if (signal == SIGTSTP && !self->up.leaving)
        job_clock_pause();
    if (signal == SIGCONT)
        job_clock_resume();
    ranks_signal(self->ranks, signal);
    branches_send(self->branches, (message){.kind = CONTROL_SIGNAL, .number = signal});
}

static void reap(proxy *self)
{
    int status;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        ranks_note_exit(self->ranks, child, status);
        branches_note_exit(self->branches, child, status);
    }
}

static void take_signals(void *context)
{
    proxy *self = context;
    for (struct signalfd_siginfo news; read(self->signals, &news, sizeof news) > 0;) {
        int signal = (int)news.ssi_signo;
        if (signal == SIGCHLD)
            reap(self);
        else if (signal == GUARD_DIED)
            leave(self);
        else if (!signal_ends_job(signal))
            pass_signal(self, signal);
        else if (self->up.is_root) {
            uplink_report(&self->up, FAILURE_PRIMARY, EXIT_SIGNAL + signal,
                          "got %s; ending the job", signal_text(signal).text);
            end_if_failed(self, signal);
        } else
            uplink_report(&self->up, FAILURE_PRIMARY, EXIT_SIGNAL + signal,
                          "the proxy on %s got %s; ending the job", host_name(self),
                          signal_text(signal).text);
    }
}

static void take_from_parent(proxy *self, message received)
{
    self->parent_silence = 0;
    switch (received.kind) {
    case CONTROL_OUTPUT_TAKEN:
        self->up.output_in_flight = false;
        break;
    case CONTROL_INPUT:
        pass_input(self, received);
        break;
    case CONTROL_RELEASE:
        release(self, received);
        break;
    case CONTROL_SIGNAL:
        pass_signal(self, received.number);
        break;
    case CONTROL_END:
        end_job(self, received.number);
        break;
    case CONTROL_DISMISS:
        leave(self);
        break;
    default:
        break;
    }
}

static void take_message(void *context, int peer, message received)
{
    proxy *self = context;
    self->messages_handled += received.kind != CONTROL_HEARTBEAT;
    if (received.kind == CONTROL_MODEX)
        route_modex(self, received);
    if (peer == PARENT) {
        take_from_parent(self, received);
        return;
    }
    branches_note_message(self->branches, peer, received);
    switch (received.kind) {
    case CONTROL_OUTPUT:
        buffer_add(&self->up.output, received.body, received.bytes);
        break;
    case CONTROL_BARRIER:
        buffer_add(&self->pmi.fresh, received.body, received.bytes);
        break;
    case CONTROL_INPUT_TAKEN:
        uplink_input_taken(&self->up);
        break;
    case CONTROL_FAILURE:
        uplink_report(&self->up, received.number / 256, received.number % 256, "%s",
                      (const char *)received.body);
        break;
    default:
        break;
    }
}

static void heartbeat(proxy *self)
{
    self->next_heartbeat =
        seconds_now() + 1e-3 * self->orders.job.host_timeout_ms / HEARTBEATS_A_TIMEOUT;
    branches_heartbeat(self->branches);
    if (!self->up.is_root) {
        uplink_send(&self->up, (message){.kind = CONTROL_HEARTBEAT});
        self->parent_silence++;
    }
}

static void tend_control_channel(proxy *self)
{
    control_channel_deliver(self->up.control, take_message, self);
    if (seconds_now() >= self->next_heartbeat)
        heartbeat(self);
    if (self->up.is_root || self->up.leaving ||
        (self->parent_silence <= HEARTBEATS_A_TIMEOUT &&
         !control_channel_has_lost(self->up.control, PARENT)))
        return;
    if (!self->done_reported && !self->up.ending) {
        say("%s cannot reach the proxy that started it. Check firewalls and UCX_NET_DEVICES",
            host_name(self));
        self->cut_off = true;
    }
    leave(self);
}

/* The loop. */

static void watch_control_channel(proxy *self, events *round)
{
    static int alarm;
    alarm = control_channel_arm(self->up.control);
    events_watch(round, &alarm, POLLIN, NULL, NULL);
    events_wake_by(round, alarm < 0 ? seconds_now() : self->next_heartbeat);
}

static void check_lifeline(void *context)
{
    proxy *self = context;
    char ignored[256];
    if (read(self->upstream, ignored, sizeof ignored) <= 0)
        leave(self);
}

static void watch_upstream(proxy *self, events *round)
{
    if (!self->up.is_root) {
        events_watch(round, &self->upstream, POLLIN, check_lifeline, self);
        return;
    }
    events_watch(round, &self->upstream, 0, leave, self);
    if (self->up.output.used)
        events_watch(round, &self->upstream, POLLOUT, NULL, NULL);
    if (!self->up.input_in_flight)
        events_watch(round, &self->input, POLLIN, read_input, self);
}

static void report_done(proxy *self)
{
    self->done_reported = true;
    if (self->up.is_root) {
        end_if_failed(self, SIGTERM);
        self->up.ending = true;
        if (self->chosen->verbose)
            uplink_say(&self->up, "handled %d messages from other hosts", self->messages_handled);
    }
    pass_output(self, true);
    if (!self->up.is_root)
        uplink_send(&self->up, (message){.kind = CONTROL_DONE});
}

static void connect_to_neighbours(proxy *self)
{
    const brief *own = &self->orders;
    /* The proxies need the same UCX settings as the ranks to reach each other. */
    environment_export(own->job.programs, "UCX_");
    control_channel *control =
        control_channel_open(own->job.key, own->branch, branch_count(&own->job, own->hosts));
    self->up.control = control;
    buffer address = control_channel_address(control);
    branches_connect(self->branches, control, address);
    if (!self->up.is_root) {
        control_channel_introduce(control, PARENT, own->parent_address.data,
                                  own->parent_address.used);
        control_channel_send(control, PARENT,
                             (message){CONTROL_HELLO, 0, address.data, address.used});
    }
    buffer_free(&address);
}

static _Noreturn void serve(proxy *self)
{
    self->pmi.job = &self->orders.job;
    self->signals = proxy_signals();
    /* The launchers take longest, so they start first. Ranks then start up while UCX does. */
    self->branches =
        branches_start(&self->orders, &self->up, self->chosen && self->chosen->verbose);
    self->ranks = ranks_start(&self->orders.job, self->orders.hosts.first, &self->pmi, &self->up);
    if (self->orders.job.host_count > 1)
        connect_to_neighbours(self);
    for (events round = {0};; events_wait(&round)) {
        if (self->up.control)
            tend_control_channel(self);
        send_modex(self);
        pass_output(self, false);
        branches_tend(self->branches);
        ranks_tend(self->ranks);
        check_barrier(self);
        if (self->up.is_root)
            check_deadlines(self, &round);
        bool finished = ranks_are_finished(self->ranks) && branches_are_closed(self->branches);
        if (finished && !self->done_reported)
            report_done(self);
        if (finished && (self->up.leaving || (self->up.is_root && self->up.output.used == 0)))
            break;
        if (self->up.output.used && !self->up.is_root && !self->up.output_in_flight)
            events_wake_by(&round, seconds_now());
        watch_upstream(self, &round);
        ranks_watch(self->ranks, &round);
        pmix_modex_watch(&round);
        branches_watch(self->branches, &round);
        events_watch(&round, &self->signals, POLLIN, take_signals, self);
        if (self->up.control)
            watch_control_channel(self, &round);
    }
    kill_descendants();
    pmix_stop();
    quit(self->up.is_root ? self->up.failure.cause.status : self->cut_off ? EXIT_LAUNCH : 0);
}

void proxy_run_root(const options *chosen, int input, int output)
{
    serve(&(proxy){.orders = {.job = chosen->job, .hosts = {0, chosen->job.host_count}},
                   .chosen = chosen,
                   .up.is_root = true,
                   .upstream = output,
                   .input = input,
                   .timeout_at = chosen->timeout > 0 ? job_clock_now() + chosen->timeout : 0});
}

void proxy_run(const brief *orders, int lifeline)
{
    serve(&(proxy){.orders = *orders, .upstream = lifeline, .input = -1});
}
