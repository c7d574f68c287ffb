#include "transport/launcher/branches.h"

#include "transport/launcher/channel.h"
#include "transport/launcher/environment.h"
#include "transport/launcher/guard.h"
#include "transport/launcher/job_clock.h"
#include "transport/launcher/launchers.h"

#include <stdlib.h>

/* How long a proxy that was given up has to leave, or a late one to turn up in an ending job. */
static const double parting_seconds = 1;

typedef enum stage { STARTING, RUNNING, DISMISSED, CLOSED } stage;

typedef struct branch {
    subtree hosts;
    channel *way;
    stage stage;
    int first_rank; /* on its own host; known once it is done */
    int silence;    /* in pulses */
    double deadline;
    bool waits, done, wants_to_write;
} branch;

struct branches {
    proxy *owner;
    const launcher *launcher;
    channel *channels;
    int count, channel_count;
    int at_work; /* not yet dismissed */
    branch each[];
};

static int peer_of(const branches *all, const branch *one)
{
    return (int)(one - all->each) + 1;
}

static const char *name_of(const branches *all, const branch *one)
{
    return all->owner->orders.job.hosts[one->hosts.first].name;
}

static void tell(branches *all, const branch *one, letter content)
{
    if (one->stage <= RUNNING)
        mail_send(all->owner->mail, peer_of(all, one), content);
}

branches *branches_start(proxy *owner)
{
    const launch *job = &owner->orders.job;
    subtree hosts = owner->orders.hosts;
    int count = branch_count(job, hosts);
    branches *all = allocate(1, sizeof *all + count * sizeof(branch));
    *all = (branches){.owner = owner,
                      .launcher = launcher_named(job->launcher),
                      .channels = allocate(count, sizeof(channel)),
                      .count = count,
                      .at_work = count};
    bool shared = all->launcher->delivery == BY_SHARED_STDIN;
    for (int i = 0; i < count; i++) {
        subtree below = branch_hosts(job, hosts, i);
        if (i == 0 || !shared)
            channel_open(&all->channels[all->channel_count++], owner,
                         (subtree){below.first, shared ? hosts.end : below.first + 1});
        all->each[i] = (branch){.hosts = below, .way = &all->channels[all->channel_count - 1]};
    }
    return all;
}

void branches_connect(branches *all)
{
    proxy *owner = all->owner;
    const brief *own = &owner->orders;
    if (own->job.host_count == 1)
        return;
    /* What makes the network work for the ranks is needed between proxies too. */
    environment_export(own->job.programs, "UCX_");
    owner->mail = mail_open(own->job.key, own->branch, all->count);
    buffer address = mail_address(owner->mail);
    for (int i = 0; i < all->channel_count; i++)
        channel_brief(&all->channels[i], &(brief){own->job, all->each[i].hosts, i + 1, address});
    if (!owner->chosen) {
        mail_introduce(owner->mail, PARENT, own->parent_address.data, own->parent_address.used);
        mail_send(owner->mail, PARENT, (letter){LETTER_HELLO, 0, address.data, address.used});
    }
    buffer_free(&address);
}

static void dismiss(branches *all, branch *one)
{
    if (one->stage >= DISMISSED)
        return;
    delivery delivery = all->launcher->delivery;
    if (delivery != BY_STDIN)
        tell(all, one, (letter){.kind = LETTER_DISMISS});
    one->stage = DISMISSED;
    one->deadline = job_clock_now() + (one->done ? GRACE_SECONDS : parting_seconds);
    if (--all->at_work == 0 || delivery != BY_SHARED_STDIN)
        channel_close(one->way);
}

static void give_up(branches *all, branch *one, const char *why)
{
    const char *words = channel_last_words(one->way);
    proxy_report(all->owner, FAILURE_FIRM, EXIT_LAUNCH, "%s %s: %s%s%s%s; ending the job",
                 one->stage == STARTING ? "cannot start on" : "lost", name_of(all, one), why,
                 *words ? " (" : "", words, *words ? ")" : "");
    dismiss(all, one);
}

void branches_note_letter(branches *all, int peer, letter received)
{
    branch *one = &all->each[peer - 1];
    one->silence = 0;
    if (received.kind == LETTER_HELLO) {
        mail_introduce(all->owner->mail, peer, received.body, received.bytes);
        channel_trust(one->way);
        if (one->stage == STARTING) {
            one->stage = RUNNING;
            one->deadline = 0;
            /* Only a connection that has been used is watched. */
            tell(all, one, (letter){.kind = LETTER_PULSE});
        }
    }
    one->wants_to_write |= received.kind == LETTER_OUTPUT;
    one->waits |= received.kind == LETTER_BARRIER;
    if (received.kind == LETTER_DONE) {
        one->done = true;
        while (all->owner->orders.job.host_of[one->first_rank] != one->hosts.first)
            one->first_rank++;
        dismiss(all, one);
    }
}

void branches_note_exit(branches *all, pid_t process, int status)
{
    channel *ended = NULL;
    /* Of those that share a launcher, one that never answered is the likeliest cause. */
    for (stage stage = STARTING; stage <= DISMISSED; stage++)
        for (branch *one = all->each; one < all->each + all->count; one++) {
            if (one->way->process != process || one->stage != stage)
                continue;
            ended = one->way;
            if (stage <= RUNNING)
                give_up(all, one,
                        text_of("%s %s", all->launcher->tool ? all->launcher->tool : "its proxy",
                                ending_text(status).text));
            one->stage = CLOSED;
        }
    if (ended)
        ended->process = 0;
}

void branches_pulse(branches *all)
{
    bool user_launches = all->launcher->delivery == BY_TICKET && !all->launcher->tool;
    for (branch *one = all->each; one < all->each + all->count; one++) {
        if (one->stage == RUNNING)
            tell(all, one, (letter){.kind = LETTER_PULSE});
        if (one->stage > RUNNING || (one->stage == STARTING && user_launches))
            continue;
        if (++one->silence > PULSES_A_TIMEOUT)
            give_up(all, one,
                    text_of("no answer for %g s", 1e-3 * all->owner->orders.job.host_timeout_ms));
    }
}

void branches_tend(branches *all)
{
    double now = job_clock_now();
    for (branch *one = all->each; one < all->each + all->count; one++) {
        bool lost = mail_has_lost(all->owner->mail, peer_of(all, one));
        bool overdue = one->deadline > 0 && now >= one->deadline;
        if (one->stage == RUNNING && lost)
            give_up(all, one, "the connection to its proxy broke");
        else if (one->stage == STARTING && overdue)
            dismiss(all, one);
        else if (one->stage == DISMISSED && (overdue || (lost && !one->way->process)))
            one->stage = CLOSED;
        if (one->wants_to_write && proxy_has_room_for_output(all->owner)) {
            one->wants_to_write = false;
            tell(all, one, (letter){.kind = LETTER_OUTPUT_TAKEN});
        }
    }
}

void branches_watch(branches *all, events *round)
{
    for (int i = 0; i < all->channel_count; i++)
        channel_watch(&all->channels[i], round);
    for (const branch *one = all->each; one < all->each + all->count; one++)
        if (one->stage != CLOSED)
            job_clock_watch(round, one->deadline);
}

bool branches_are_closed(const branches *all)
{
    for (int i = 0; i < all->count; i++)
        if (all->each[i].stage != CLOSED)
            return false;
    return true;
}

void branches_send(branches *all, letter content)
{
    for (int i = 0; i < all->count; i++)
        tell(all, &all->each[i], content);
}

void branches_send_towards(branches *all, int host, letter content)
{
    for (const branch *one = all->each; one < all->each + all->count; one++)
        if (host >= one->hosts.first && host < one->hosts.end)
            tell(all, one, content);
}

void branches_end(branches *all, int signal)
{
    branches_send(all, (letter){.kind = LETTER_END, .number = signal});
    for (branch *one = all->each; one < all->each + all->count; one++)
        if (one->stage == STARTING)
            one->deadline = job_clock_now() + parting_seconds;
}

void branches_dismiss(branches *all)
{
    for (int i = 0; i < all->count; i++)
        dismiss(all, &all->each[i]);
}

void branches_count(const branches *all, attendance *count)
{
    count->members += all->count;
    for (const branch *one = all->each; one < all->each + all->count; one++) {
        count->waiting += one->waits;
        if (one->done && !one->waits && count->absent_rank < 0)
            count->absent_rank = one->first_rank;
    }
}

void branches_release(branches *all, letter pairs)
{
    for (int i = 0; i < all->count; i++)
        all->each[i].waits = false;
    branches_send(all, pairs);
}
