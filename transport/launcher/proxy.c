#include "transport/launcher/proxy.h"

#include "support/status.h"
#include "transport/launcher/branches.h"
#include "transport/launcher/console.h"
#include "transport/launcher/guard.h"
#include "transport/launcher/job_clock.h"
#include "transport/launcher/ranks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_head(const proxy *self)
{
    return self->chosen;
}

static const char *host_name(const proxy *self)
{
    return self->orders.job.hosts[self->orders.hosts.first].name;
}

static void tell_parent(proxy *self, letter content)
{
    if (!self->leaving)
        mail_send(self->mail, PARENT, content);
}

static void end_job(proxy *self, int signal)
{
    self->ending = true;
    ranks_end(self->ranks, signal);
    branches_end(self->branches, signal);
}

static void leave(void *context)
{
    proxy *self = context;
    if (self->leaving)
        return;
    self->leaving = self->ending = true;
    close_file(&self->upstream);
    ranks_end(self->ranks, SIGKILL);
    branches_dismiss(self->branches);
}

/* Output and input. Each link carries one piece at a time, so a slow reader slows the writer down
 * and no proxy fills up. */

bool proxy_has_room_for_output(const proxy *self)
{
    return self->output.used < 256 * KIB;
}

void proxy_say(proxy *self, const char *format, ...)
{
    char text[4 * MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *line = text_of("collrun: %s\n", text);
    record_add(&self->output, NO_RANK, STDERR_FILENO, line, strlen(line));
    free(line);
}

static void pass_output(proxy *self, bool out_of_turn)
{
    if (self->leaving)
        buffer_drop(&self->output, self->output.used);
    else if (is_head(self)) {
        if (!buffer_write(&self->output, self->upstream))
            leave(self);
    } else if (self->output.used && (out_of_turn || !self->output_in_flight)) {
        tell_parent(self, (letter){LETTER_OUTPUT, 0, self->output.data, self->output.used});
        buffer_drop(&self->output, self->output.used);
        self->output_in_flight = true;
    }
}

static void pass_input(proxy *self, letter piece)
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
        self->input_in_flight = true;
        pass_input(self, (letter){LETTER_INPUT, 0, piece.data, piece.used});
    }
    buffer_free(&piece);
}

void proxy_input_taken(proxy *self)
{
    self->input_in_flight = false;
    if (!is_head(self))
        tell_parent(self, (letter){.kind = LETTER_INPUT_TAKEN});
}

/* Failures. */

void proxy_report(proxy *self, failure_kind kind, int status, const char *format, ...)
{
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    failure news = {kind, status, text};
    if (self->ending)
        return;
    job_clock_resume(); /* a job that fails while suspended ends too */
    if (!verdict_weigh(&self->verdict, news, job_clock_now()) || is_head(self))
        return;
    pass_output(self, true); /* a rank's last words go before the news of its death */
    tell_parent(self, (letter){LETTER_FAILURE, 256 * (int)kind + status, text, strlen(text)});
}

static void pass_verdict(proxy *self, int signal)
{
    if (self->ending || !self->verdict.cause.text)
        return;
    proxy_say(self, "%s", self->verdict.cause.text);
    end_job(self, signal);
}

static void judge(proxy *self, events *round)
{
    if (self->timeout_at > 0 && job_clock_now() >= self->timeout_at)
        proxy_report(self, FAILURE_FIRM, EXIT_TIMEOUT,
                     "the job has run for its --timeout of %g s; ending it", self->chosen->timeout);
    if (job_clock_now() >= self->verdict.due)
        pass_verdict(self, SIGTERM);
    if (!self->ending) {
        job_clock_watch(round, self->timeout_at);
        job_clock_watch(round, self->verdict.due);
    }
}

/* The barrier. */

static void release(proxy *self, letter pairs)
{
    pmi_learn(&self->pmi, pairs.body, pairs.bytes);
    self->barrier_reported = false;
    branches_release(self->branches, pairs);
    ranks_release(self->ranks);
}

static void check_barrier(proxy *self)
{
    attendance count = {.absent_rank = -1};
    ranks_count(self->ranks, &count);
    branches_count(self->branches, &count);
    if (count.waiting == 0 || self->barrier_reported || self->ending)
        return;
    const launch *job = &self->orders.job;
    if (count.absent_rank >= 0)
        proxy_report(
            self, FAILURE_ECHO, 1,
            "rank %d (%s) has exited, but other ranks wait for it to join them; ending them",
            count.absent_rank, job->hosts[job->host_of[count.absent_rank]].name);
    if (count.waiting < count.members)
        return;
    buffer pairs = self->pmi.fresh;
    self->pmi.fresh = (buffer){0};
    self->barrier_reported = true;
    if (is_head(self))
        release(self, (letter){LETTER_RELEASE, 0, pairs.data, pairs.used});
    else
        tell_parent(self, (letter){LETTER_BARRIER, 0, pairs.data, pairs.used});
    buffer_free(&pairs);
}

/* Signals and letters. */

static void pass_signal(proxy *self, int signal)
{
    /* No SIGCONT may reach a proxy that is leaving. */
    if (signal == SIGTSTP && !self->leaving)
        job_clock_pause();
    if (signal == SIGCONT)
        job_clock_resume();
    ranks_signal(self->ranks, signal);
    branches_send(self->branches, (letter){.kind = LETTER_SIGNAL, .number = signal});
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
        else if (is_head(self)) {
            proxy_report(self, FAILURE_FIRM, EXIT_SIGNAL + signal, "got %s; ending the job",
                         signal_text(signal).text);
            pass_verdict(self, signal);
        } else
            proxy_report(self, FAILURE_FIRM, EXIT_SIGNAL + signal,
                         "the proxy on %s got %s; ending the job", host_name(self),
                         signal_text(signal).text);
    }
}

static void obey(proxy *self, letter order)
{
    self->parent_silence = 0;
    switch (order.kind) {
    case LETTER_OUTPUT_TAKEN:
        self->output_in_flight = false;
        break;
    case LETTER_INPUT:
        pass_input(self, order);
        break;
    case LETTER_RELEASE:
        release(self, order);
        break;
    case LETTER_SIGNAL:
        pass_signal(self, order.number);
        break;
    case LETTER_END:
        end_job(self, order.number);
        break;
    case LETTER_DISMISS:
        leave(self);
        break;
    default:
        break;
    }
}

static void take_letter(void *context, int peer, letter received)
{
    proxy *self = context;
    self->letters_handled += received.kind != LETTER_PULSE;
    if (peer == PARENT) {
        obey(self, received);
        return;
    }
    branches_note_letter(self->branches, peer, received);
    switch (received.kind) {
    case LETTER_OUTPUT:
        buffer_add(&self->output, received.body, received.bytes);
        break;
    case LETTER_BARRIER:
        buffer_add(&self->pmi.fresh, received.body, received.bytes);
        break;
    case LETTER_INPUT_TAKEN:
        proxy_input_taken(self);
        break;
    case LETTER_FAILURE:
        proxy_report(self, received.number / 256, received.number % 256, "%s",
                     (const char *)received.body);
        break;
    default:
        break;
    }
}

static void pulse(proxy *self)
{
    self->next_pulse = seconds_now() + 1e-3 * self->orders.job.host_timeout_ms / PULSES_A_TIMEOUT;
    branches_pulse(self->branches);
    if (!is_head(self)) {
        tell_parent(self, (letter){.kind = LETTER_PULSE});
        self->parent_silence++;
    }
}

static void tend_mail(proxy *self)
{
    mail_deliver(self->mail, take_letter, self);
    if (seconds_now() >= self->next_pulse)
        pulse(self);
    if (is_head(self) || self->leaving ||
        (self->parent_silence <= PULSES_A_TIMEOUT && !mail_has_lost(self->mail, PARENT)))
        return;
    if (!self->done_reported && !self->ending) {
        say("%s cannot reach the proxy that started it. Check firewalls and UCX_NET_DEVICES",
            host_name(self));
        self->cut_off = true;
    }
    leave(self);
}

/* The loop. */

static void watch_mail(proxy *self, events *round)
{
    static int alarm;
    alarm = mail_arm(self->mail);
    events_watch(round, &alarm, POLLIN, NULL, NULL);
    events_wake_by(round, alarm < 0 ? seconds_now() : self->next_pulse);
}

static void check_channel(void *context)
{
    proxy *self = context;
    char ignored[256];
    if (read(self->upstream, ignored, sizeof ignored) <= 0)
        leave(self);
}

static void watch_upstream(proxy *self, events *round)
{
    if (!is_head(self)) {
        events_watch(round, &self->upstream, POLLIN, check_channel, self);
        return;
    }
    events_watch(round, &self->upstream, 0, leave, self);
    if (self->output.used)
        events_watch(round, &self->upstream, POLLOUT, NULL, NULL);
    if (!self->input_in_flight)
        events_watch(round, &self->input, POLLIN, read_input, self);
}

static void report_done(proxy *self)
{
    self->done_reported = true;
    if (is_head(self)) {
        pass_verdict(self, SIGTERM);
        self->ending = true;
        if (self->chosen->verbose)
            proxy_say(self, "handled %d messages from other hosts", self->letters_handled);
    }
    pass_output(self, true);
    if (!is_head(self))
        tell_parent(self, (letter){.kind = LETTER_DONE});
}

static _Noreturn void serve(proxy *self)
{
    self->pmi.job = &self->orders.job;
    self->signals = proxy_signals();
    /* Logging in takes longest, so it goes first; and ranks start up while UCX does. */
    self->branches = branches_start(self);
    self->ranks = ranks_start(self);
    branches_connect(self->branches);
    for (events round = {0};; events_wait(&round)) {
        if (self->mail)
            tend_mail(self);
        pass_output(self, false);
        branches_tend(self->branches);
        ranks_tend(self->ranks);
        check_barrier(self);
        if (is_head(self))
            judge(self, &round);
        bool finished = ranks_are_finished(self->ranks) && branches_are_closed(self->branches);
        if (finished && !self->done_reported)
            report_done(self);
        if (finished && (self->leaving || (is_head(self) && self->output.used == 0)))
            break;
        if (self->output.used && !is_head(self) && !self->output_in_flight)
            events_wake_by(&round, seconds_now());
        watch_upstream(self, &round);
        ranks_watch(self->ranks, &round);
        branches_watch(self->branches, &round);
        events_watch(&round, &self->signals, POLLIN, take_signals, self);
        if (self->mail)
            watch_mail(self, &round);
    }
    kill_descendants();
    quit(is_head(self) ? self->verdict.cause.status : self->cut_off ? EXIT_LAUNCH : 0);
}

void proxy_run_head(const options *chosen, int input, int output)
{
    serve(&(proxy){.orders = {.job = chosen->job, .hosts = {0, chosen->job.host_count}},
                   .chosen = chosen,
                   .upstream = output,
                   .input = input,
                   .timeout_at = chosen->timeout > 0 ? job_clock_now() + chosen->timeout : 0});
}

void proxy_run(const brief *orders, int channel)
{
    serve(&(proxy){.orders = *orders, .upstream = channel, .input = -1});
}
