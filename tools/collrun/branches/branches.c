#include "tools/collrun/branches/branches.h"

#include "tools/collrun/base/job_clock.h"
#include "tools/collrun/branches/launcher_process.h"
#include "tools/collrun/planning/launchers.h"
#include "tools/collrun/process/guard.h"

#include <stdlib.h>

/* How long a proxy that was given up has to exit, and how long a late one has to answer in an
 * ending job. */
static const double leave_seconds = 1;

typedef enum branch_state { STARTING, RUNNING, DISMISSED, CLOSED } branch_state;

typedef struct branch {
    subtree hosts;
    launcher_process *started_by;
    branch_state state;
    int first_rank; /* the first rank on the branch's own host; set once it is done */
    int silence;    /* heartbeats sent since it was last heard from */
    double deadline;
    bool waits, done, wants_to_write;
} branch;

struct branches {
    const launch *job;
    uplink *up;
    control_channel *control;
    const launcher *launcher;
    launcher_process *processes;
    int count, process_count;
    int at_work; /* the branches that are not yet dismissed */
    branch each[];
};

static int peer_of(const branches *all, const branch *one)
{
    return (int)(one - all->each) + 1;
}

static const char *name_of(const branches *all, const branch *one)
{
    return all->job->hosts[one->hosts.first].name;
}

static void tell(branches *all, const branch *one, message content)
{
    if (one->state <= RUNNING)
        control_channel_send(all->control, peer_of(all, one), content);
}

branches *branches_start(const brief *orders, uplink *up, bool verbose)
{
    const launch *job = &orders->job;
    subtree hosts = orders->hosts;
    int count = branch_count(job, hosts);
    branches *all = allocate(1, sizeof *all + count * sizeof(branch));
    *all = (branches){.job = job,
                      .up = up,
                      .launcher = launcher_named(job->launcher),
                      .processes = allocate(count, sizeof(launcher_process)),
                      .count = count,
                      .at_work = count};
    bool shared = all->launcher->delivery == BY_SHARED_STDIN;
    for (int i = 0; i < count; i++) {
        subtree below = branch_hosts(job, hosts, i);
        if (i == 0 || !shared)
            launcher_process_open(&all->processes[all->process_count++], job, up, verbose,
                                  (subtree){below.first, shared ? hosts.end : below.first + 1});
        all->each[i] =
            (branch){.hosts = below, .started_by = &all->processes[all->process_count - 1]};
    }
    return all;
}

void branches_connect(branches *all, control_channel *control, buffer address)
{
    all->control = control;
    for (int i = 0; i < all->process_count; i++)
        launcher_process_brief(&all->processes[i],
                               &(brief){*all->job, all->each[i].hosts, i + 1, address});
}

static void dismiss(branches *all, branch *one)
{
    if (one->state >= DISMISSED)
        return;
    delivery delivery = all->launcher->delivery;
    if (delivery != BY_STDIN)
        tell(all, one, (message){.kind = CONTROL_DISMISS});
    one->state = DISMISSED;
    one->deadline = job_clock_now() + (one->done ? GRACE_SECONDS : leave_seconds);
    if (--all->at_work == 0 || delivery != BY_SHARED_STDIN)
        launcher_process_close(one->started_by);
}

static void give_up(branches *all, branch *one, const char *why)
{
    const char *said = launcher_process_last_line(one->started_by);
    uplink_report(all->up, FAILURE_PRIMARY, EXIT_LAUNCH, "%s %s: %s%s%s%s; ending the job",
                  one->state == STARTING ? "cannot start on" : "lost", name_of(all, one), why,
                  *said ? " (" : "", said, *said ? ")" : "");
    dismiss(all, one);
}

void branches_note_message(branches *all, int peer, message received)
{
    branch *one = &all->each[peer - 1];
    one->silence = 0;
    if (received.kind == CONTROL_HELLO) {
        control_channel_introduce(all->control, peer, received.body, received.bytes);
        launcher_process_note_answer(one->started_by);
        if (one->state == STARTING) {
            one->state = RUNNING;
            one->deadline = 0;
            /* UCX reports a broken connection only after something was sent on it. */
            tell(all, one, (message){.kind = CONTROL_HEARTBEAT});
        }
    }
    one->wants_to_write |= received.kind == CONTROL_OUTPUT;
    one->waits |= received.kind == CONTROL_BARRIER;
    if (received.kind == CONTROL_DONE) {
        one->done = true;
        while (all->job->host_of[one->first_rank] != one->hosts.first)
            one->first_rank++;
        dismiss(all, one);
    }
}

void branches_note_exit(branches *all, pid_t process, int status)
{
    launcher_process *ended = NULL;
    /* Of the branches that share a launcher, one that never answered is the likeliest cause. */
    for (branch_state state = STARTING; state <= DISMISSED; state++)
        for (branch *one = all->each; one < all->each + all->count; one++) {
            if (one->started_by->pid != process || one->state != state)
                continue;
            ended = one->started_by;
            if (state <= RUNNING)
                give_up(all, one,
                        text_of("%s %s", all->launcher->tool ? all->launcher->tool : "its proxy",
                                ending_text(status).text));
            one->state = CLOSED;
        }
    if (ended)
        ended->pid = 0;
}

void branches_heartbeat(branches *all)
{
    bool user_launches = all->launcher->delivery == BY_TICKET && !all->launcher->tool;
    for (branch *one = all->each; one < all->each + all->count; one++) {
        if (one->state == RUNNING)
            tell(all, one, (message){.kind = CONTROL_HEARTBEAT});
        if (one->state > RUNNING || (one->state == STARTING && user_launches))
            continue;
        if (++one->silence > HEARTBEATS_A_TIMEOUT)
            give_up(all, one, text_of("no answer for %g s", 1e-3 * all->job->host_timeout_ms));
    }
}

void branches_tend(branches *all)
{
    double now = job_clock_now();
    for (branch *one = all->each; one < all->each + all->count; one++) {
        bool lost = control_channel_has_lost(all->control, peer_of(all, one));
        bool overdue = one->deadline > 0 && now >= one->deadline;
        if (one->state == RUNNING && lost)
            give_up(all, one, "the connection to its proxy broke");
        else if (one->state == STARTING && overdue)
            dismiss(all, one);
        else if (one->state == DISMISSED && (overdue || (lost && !one->started_by->pid)))
            one->state = CLOSED;
        if (one->wants_to_write && uplink_has_room_for_output(all->up)) {
            one->wants_to_write = false;
            tell(all, one, (message){.kind = CONTROL_OUTPUT_TAKEN});
        }
    }
}

void branches_watch(branches *all, events *round)
{
    for (int i = 0; i < all->process_count; i++)
        launcher_process_watch(&all->processes[i], round);
    for (const branch *one = all->each; one < all->each + all->count; one++)
        if (one->state != CLOSED)
            job_clock_watch(round, one->deadline);
}

bool branches_are_closed(const branches *all)
{
    for (int i = 0; i < all->count; i++)
        if (all->each[i].state != CLOSED)
            return false;
    return true;
}

void branches_send(branches *all, message content)
{
    for (int i = 0; i < all->count; i++)
        tell(all, &all->each[i], content);
}

void branches_send_towards(branches *all, int host, message content)
{
    for (const branch *one = all->each; one < all->each + all->count; one++)
        if (host >= one->hosts.first && host < one->hosts.end)
            tell(all, one, content);
}

void branches_end(branches *all, int signal)
{
    branches_send(all, (message){.kind = CONTROL_END, .number = signal});
    for (branch *one = all->each; one < all->each + all->count; one++)
        if (one->state == STARTING)
            one->deadline = job_clock_now() + leave_seconds;
}

void branches_dismiss(branches *all)
{
    for (int i = 0; i < all->count; i++)
        dismiss(all, &all->each[i]);
}

void branches_count(const branches *all, barrier_count *count)
{
    count->members += all->count;
    for (const branch *one = all->each; one < all->each + all->count; one++) {
        count->waiting += one->waits;
        if (one->done && !one->waits && count->absent_rank < 0)
            count->absent_rank = one->first_rank;
    }
}

void branches_release(branches *all, message pairs)
{
    for (int i = 0; i < all->count; i++)
        all->each[i].waits = false;
    branches_send(all, pairs);
}
