#include "runtime/diagnosis/watchdog.h"

#include "runtime/diagnosis/control_channel.h"
#include "runtime/diagnosis/deaths.h"
#include "runtime/diagnosis/team_list.h"
#include "runtime/state/team_failure.h"
#include "runtime/waiting/helper.h"
#include "runtime/waiting/waiting.h"
#include "support/text/last_words.h"
#include "support/time/running_clock.h"

#include <stdio.h>
#include <stdlib.h>

#define BUSY_TICK 0.002
/* How long to wait for the next answer. Each needs a new connection, so in a large job they come
 * over some time. */
#define ANSWER_SECONDS 3.0
#define INQUIRY_SECONDS (2 * ANSWER_SECONDS)
/* How long to leave an inquiry to another rank that has opened one. */
#define CAUSE_SECONDS (INQUIRY_SECONDS + ANSWER_SECONDS)
/* The ranks' inquiries are staggered over this time, so that usually only one rank asks. */
#define STAGGER_SECONDS 0.5
/* How long the message with the cause gets to leave, before this rank fails and perhaps exits. */
#define PARTING_SECONDS 0.2
/* A gap this long between two readings of the clock means that the process was stopped. */
#define STOPPED_SECONDS 1.0

typedef enum whereabouts { SILENT, ABSENT, PRESENT } whereabouts;

/* An "inquiry" asks a team's members whether they have entered a call that has timed out. A rank
 * has one inquiry at a time. */
static struct inquiry {
    coll_team *team; /* only compared: it may be gone */
    uint64_t calls;
    double since, last_heard, decided_at;
    int answers;
    whereabouts *where;
    char elsewhere[160]; /* where the first absent rank waits instead */
    int elsewhere_rank;
    char cause[MESSAGE_BYTES];
} inquiry;

static struct {
    pthread_t thread;
    bool running;
    atomic_bool stopping;
    atomic_int futex;
    running_clock clock;
    /* The other ranks leave once they have heard a timeout's cause. So that their exits are not
     * taken for the cause, this rank looks for no deaths before this time: while it is telling the
     * cause, and after a stop, during which the cause may have come. */
    double patrols_from;
} watchdog;

/* A job that is suspended and continued has not waited meanwhile. */
static double running_seconds(void)
{
    double before = watchdog.clock.read_at, now = running_clock_read(&watchdog.clock);
    if (before > 0 && watchdog.clock.read_at > before + STOPPED_SECONDS)
        watchdog.patrols_from = now + PARTING_SECONDS;
    return now;
}

static void close_inquiry(void)
{
    free(inquiry.where);
    inquiry = (struct inquiry){0};
}

static void tell_members(const coll_team *team, control_message *told)
{
    told->reply_team = team->transport.number;
    told->rank = team->rank;
    for (int rank = 0; rank < team->size; rank++) {
        told->team = team_number_of(&team->transport, rank);
        told->addressee = rank;
        if (rank != team->rank)
            control_channel_send(team->transport.layout->job_ranks[rank], told);
    }
}

static phrase call_text(const coll_team *team)
{
    call_label label = team->waiting_label;
    phrase text;
    if (label == OWN_CALL || label == NO_CALL /* it has just ended */)
        snprintf(text.text, sizeof text.text, "a call that sets up, splits or ends %s", team->name);
    else
        snprintf(text.text, sizeof text.text, "%s %u on %s",
                 collective_names[label_collective(label)], label_number(label), team->name);
    return text;
}

static void open_inquiry(coll_team *team, double now)
{
    inquiry = (struct inquiry){.team = team,
                               .calls = team->waiting_serial,
                               .since = now,
                               .last_heard = now,
                               .answers = 1,
                               .where = calloc((size_t)team->size, sizeof(whereabouts)),
                               .elsewhere_rank = team->size};
    if (!inquiry.where) {
        close_inquiry();
        return;
    }
    inquiry.where[team->rank] = PRESENT;
    tell_members(team, &(control_message){.kind = CONTROL_MESSAGE_QUERY, .calls = inquiry.calls});
}

/* Prints the ranks whose whereabouts are `wanted`. Returns whether there are any. */
static bool name_ranks(FILE *text, const coll_team *team, whereabouts wanted, const char *before,
                       const char *for_one, const char *for_many)
{
    enum { MOST_NAMED = 4 };
    int count = 0;
    for (int rank = 0; rank < team->size; rank++) {
        const locality *place = team_locality(team, rank);
        if (inquiry.where[rank] == wanted && count++ < MOST_NAMED)
            fprintf(text, "%srank %d (%s, pid %d)", count == 1 ? before : ", ", rank,
                    place->hostname, place->pid);
    }
    if (count > MOST_NAMED)
        fprintf(text, " and %d more", count - MOST_NAMED);
    if (count)
        fprintf(text, ", which %s", count == 1 ? for_one : for_many);
    return count > 0;
}

static void give_cause(const coll_team *team)
{
    control_message cause = {.kind = CONTROL_MESSAGE_CAUSE};
    FILE *text = fmemopen(cause.text, sizeof cause.text - 1, "w");
    if (!text)
        return;
    fprintf(text, "%s has waited %g s", call_text(team).text, team->timeout);
    bool absent =
        name_ranks(text, team, ABSENT, " for ", "has not entered it", "have not entered it");
    if (inquiry.elsewhere[0])
        fprintf(text, " (rank %d waits in %s)", inquiry.elsewhere_rank, inquiry.elsewhere);
    bool silent = name_ranks(text, team, SILENT, absent ? "; and for " : " for ",
                             "does not answer: dead, stopped or cut off",
                             "do not answer: dead, stopped or cut off");
    if (!absent && !silent)
        fputs(", though all ranks have entered it. If their calls may differ, set COLL_CHECK=1; if "
              "nodes have interfaces that lead nowhere, set UCX_NET_DEVICES",
              text);
    fclose(text);
    say_last_words("%s", cause.text);
    deaths_stop_printing();
    tell_members(team, &cause);
    memcpy(inquiry.cause, cause.text, sizeof inquiry.cause);
    inquiry.decided_at = running_seconds();
    watchdog.patrols_from = inquiry.decided_at + PARTING_SECONDS;
}

typedef struct patrol {
    double now;
    bool inquiry_is_live;
} patrol;

static void watch(coll_team *team, void *context)
{
    patrol *look = context;
    const blocked_threads *waiters = team->waiters.now ? &team->waiters : &waiters_for_any_team;
    uint64_t pulse = team->waiting_serial + team->pulse + waiters->so_far;
    if (inquiry.team == team && inquiry.decided_at > 0) {
        look->inquiry_is_live = look->now < inquiry.decided_at + PARTING_SECONDS;
        if (!look->inquiry_is_live)
            team_end(team, COLL_ERROR_TIMEOUT, inquiry.cause);
        return;
    }
    if (team->timeout == 0 || team->waiting_label == NO_CALL || !waiters->now || team->failure ||
        pulse != team->watched.pulse || team->watched.still_since == 0) {
        team->watched.pulse = pulse;
        team->watched.still_since = look->now;
        return;
    }
    double due =
        team->watched.still_since + team->timeout + STAGGER_SECONDS * team->rank / team->size;
    if (!inquiry.team && look->now >= due &&
        look->now >= team->watched.left_to_another + CAUSE_SECONDS)
        open_inquiry(team, look->now);
    if (inquiry.team != team)
        return;
    look->inquiry_is_live = true;
    if (inquiry.answers == team->size || look->now > inquiry.last_heard + ANSWER_SECONDS ||
        look->now > inquiry.since + INQUIRY_SECONDS)
        give_cause(team);
}

typedef struct delivery {
    const control_message *control_message;
    int sender;
    control_message answer;
} delivery;

/* Whether a message concerns this team. This rank's number for a team may have passed to a new
 * team, but the sender's cannot while it asks. */
static bool is_about(const control_message *came, int sender, const coll_team *team)
{
    if (team->transport.number != came->team || came->rank < 0 || came->rank >= team->size)
        return false;
    return team->transport.layout->job_ranks[came->rank] == sender &&
           (came->kind == CONTROL_MESSAGE_ANSWER ||
            team_number_of(&team->transport, came->rank) == came->reply_team);
}

static void note_answer(coll_team *team, const control_message *answer)
{
    if (inquiry.team != team || inquiry.decided_at > 0)
        return;
    /* If several ranks ask at once, the lowest goes on. */
    if (answer->asking && answer->rank < team->rank) {
        team->watched.left_to_another = running_seconds();
        close_inquiry();
        return;
    }
    inquiry.last_heard = running_seconds();
    bool present = answer->calls >= inquiry.calls;
    inquiry.answers += inquiry.where[answer->rank] == SILENT;
    inquiry.where[answer->rank] = present ? PRESENT : ABSENT;
    if (!present && answer->text[0] && answer->rank < inquiry.elsewhere_rank) {
        inquiry.elsewhere_rank = answer->rank;
        snprintf(inquiry.elsewhere, sizeof inquiry.elsewhere, "%.159s", answer->text);
    }
}

static void deliver(coll_team *team, void *context)
{
    delivery *post = context;
    const control_message *came = post->control_message;
    if (!is_about(came, post->sender, team)) {
        if (team->waiting_label != NO_CALL)
            snprintf(post->answer.text, sizeof post->answer.text, "%s", call_text(team).text);
    } else if (came->kind == CONTROL_MESSAGE_CAUSE) {
        team_end(team, COLL_ERROR_TIMEOUT, came->text);
    } else if (came->kind == CONTROL_MESSAGE_FAILURE) {
        team_end(team, COLL_ERROR_PEER, came->text);
    } else if (came->kind == CONTROL_MESSAGE_ANSWER) {
        note_answer(team, came);
    } else {
        post->answer.calls = team->history.calls;
        post->answer.asking = inquiry.team == team;
        if (!post->answer.asking)
            team->watched.left_to_another = running_seconds();
    }
}

static void *keep_watch(void *unused)
{
    double busy_until = 0, ending_since = 0;
    control_message came, failure;
    delivery last_failure = {0};
    while (ending_since == 0 ||
           (control_channel_is_sending() && running_seconds() < ending_since + PARTING_SECONDS)) {
        for (int sender; control_channel_receive(&came, &sender);
             busy_until = running_seconds() + 1) {
            if (came.kind == CONTROL_MESSAGE_DEATH)
                deaths_hear(&came);
            if (came.kind == CONTROL_MESSAGE_CAUSE)
                deaths_stop_printing();
            if (came.kind == CONTROL_MESSAGE_DEATH || came.kind == CONTROL_MESSAGE_HELLO)
                continue;
            /* A rank that has freed the team was through with all its calls. */
            delivery post = {&came,
                             sender,
                             {.kind = CONTROL_MESSAGE_ANSWER,
                              .team = came.reply_team,
                              .rank = came.addressee,
                              .calls = came.calls}};
            team_list_visit(deliver, &post);
            if (came.kind == CONTROL_MESSAGE_QUERY)
                control_channel_send(sender, &post.answer);
            if (came.kind == CONTROL_MESSAGE_FAILURE) {
                failure = came;
                last_failure = (delivery){&failure, sender};
            }
        }
        /* Deliver the last failure again, since it may have come while this rank was still making
         * the team. The sender never reuses a broken team's number, so the failure cannot hit
         * another team. */
        if (last_failure.control_message)
            team_list_visit(deliver, &last_failure);
        patrol look = {running_seconds(), false};
        team_list_visit(watch, &look);
        if (!watchdog.stopping && look.now >= watchdog.patrols_from)
            deaths_patrol();
        if (!look.inquiry_is_live)
            close_inquiry();
        if (watchdog.stopping && ending_since == 0)
            ending_since = look.now;
        bool busy = inquiry.team || look.now < busy_until || ending_since > 0;
        futex_sleep(&watchdog.futex,
                    busy || control_channel_is_sending() ? BUSY_TICK : RUNNING_CLOCK_TICK);
    }
    close_inquiry();
    return unused;
}

bool watchdog_start(void)
{
    watchdog.stopping = false;
    watchdog.clock = (running_clock){0};
    watchdog.patrols_from = 0;
    return watchdog.running = thread_start(&watchdog.thread, keep_watch, "libcoll watch");
}

void watchdog_announce_failure(const coll_team *team)
{
    if (!watchdog.running)
        return;
    control_message failure = {.kind = CONTROL_MESSAGE_FAILURE};
    snprintf(failure.text, sizeof failure.text, "%s", coll_error_message());
    tell_members(team, &failure);
    futex_wake(&watchdog.futex);
}

void watchdog_stop(void)
{
    if (!watchdog.running)
        return;
    watchdog.stopping = true;
    futex_wake(&watchdog.futex);
    pthread_join(watchdog.thread, NULL);
    watchdog.running = false;
}
