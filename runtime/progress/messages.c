#include "runtime/progress/messages.h"

#include "runtime/state/team_failure.h"

#include <stdlib.h>

#define SECONDS_BETWEEN_EXAMINATIONS 0.05
enum { POLLS_A_CLOCK_READING = 8, STEADY_TRAFFIC = 16 };

/* An envelope that has come before its receive. */
typedef struct unexpected {
    struct unexpected *next;
    message_header header;
    char data[];
} unexpected;

atomic_int unfinished_messages;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const job_services *job; /* NULL outside a job */
    int rank;
    message *first, **end; /* the unfinished messages, in the order of their start */
    int unmatched_receives;
    unexpected *oldest, **unexpected_end;
    uint32_t last_stream;
    bool streams_have_wrapped;
    unsigned polls, fruitful_polls; /* the second counts since the last examination */
    double next_examination;
    /* The envelope that is being received, or that waits for memory. */
    bool is_receiving;
    shim_batch batch;
    size_t length;
    struct {
        message_header header;
        char data[COLL_LONGEST_BUFFERED_SEND];
    } incoming;
} all;

void messages_open(const job_services *job, int job_rank)
{
    all.job = job;
    all.rank = job_rank;
    all.end = &all.first;
    all.unexpected_end = &all.oldest;
    all.last_stream = FIRST_MESSAGE_DATA;
}

static shim_tag tag_of(int source, uint32_t stream)
{
    return (shim_tag){
        .team = all.job->shim->teams, .source = source, .digest = stream, .is_of_any_length = true};
}

/* Takes the message out of the list. Its owner may free it from then on. */
static void finish(message **link, coll_status status)
{
    message *over = *link;
    if (!shim_batch_done(&over->batch))
        all.job->shim->abandon(all.job->shim, &over->batch);
    else
        free(over->envelope); /* the shim may go on reading an abandoned one */
    all.unmatched_receives -= !over->is_under_way;
    if (!(*link = over->next))
        all.end = link;
    over->status = status;
    unfinished_messages--;
    atomic_store_explicit(&over->done, true, memory_order_release);
}

static bool fits(const message *receive, const message_header *came)
{
    return !receive->is_under_way && receive->header.context == came->context &&
           (receive->peer == COLL_ANY_SOURCE || receive->peer == came->job_source) &&
           (receive->header.tag == COLL_ANY_TAG || receive->header.tag == came->tag);
}

static void deliver(message *receive, const message_header *came, const char *data)
{
    size_t room = receive->header.bytes;
    receive->header = *came;
    receive->peer = came->job_source;
    receive->is_under_way = true;
    all.unmatched_receives--;
    if (came->stream)
        all.job->shim->receive(all.job->shim, &receive->batch, tag_of(receive->peer, came->stream),
                               receive->data, room, &receive->length);
    else if (came->bytes > room)
        receive->batch.failure = COLL_ERROR_MISMATCH;
    else if (came->bytes)
        memcpy(receive->data, data, came->bytes);
}

/* Gives an envelope to the oldest receive that it fits, or else queues it as unexpected. Returns
 * false if out of memory. */
static bool match_or_keep(const message_header *came, const char *data)
{
    for (message *one = all.first; one; one = one->next) {
        if (fits(one, came)) {
            deliver(one, came, data);
            return true;
        }
    }
    size_t bytes = came->stream ? 0 : came->bytes;
    unexpected *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return false;
    *kept = (unexpected){NULL, *came};
    if (bytes)
        memcpy(kept->data, data, bytes);
    *all.unexpected_end = kept;
    all.unexpected_end = &kept->next;
    return true;
}

/* Envelopes stay in the shim while no receive waits for one. Returns whether any has come. */
static bool take_envelopes(void)
{
    shim *network = all.job->shim;
    for (bool took = false;; took = true) {
        if (!all.is_receiving) {
            int source =
                all.unmatched_receives ? network->probe(network, tag_of(0, MESSAGE_ENVELOPES)) : -1;
            if (source < 0)
                return took;
            all.is_receiving = true;
            all.batch = (shim_batch){0};
            network->receive(network, &all.batch, tag_of(source, MESSAGE_ENVELOPES), &all.incoming,
                             sizeof all.incoming, &all.length);
        }
        if (!shim_batch_done(&all.batch) ||
            (!all.batch.failure && !match_or_keep(&all.incoming.header, all.incoming.data)))
            return took;
        all.is_receiving = false;
    }
}

/* Returns a stream that no unfinished send is using. A long send ends only once its receive has
 * begun, so its stream is free as soon as it is done. */
static uint32_t free_stream(void)
{
    for (;;) {
        if (++all.last_stream == CONTROL_STREAMS) {
            all.last_stream = FIRST_MESSAGE_DATA;
            all.streams_have_wrapped = true;
        }
        const message *user = all.streams_have_wrapped ? all.first : NULL;
        while (user && !(user->is_send && user->header.stream == all.last_stream))
            user = user->next;
        if (!user)
            return all.last_stream;
    }
}

static void start_send(message *send)
{
    shim *network = all.job->shim;
    message_header *header = &send->header;
    send->is_under_way = true;
    header->job_source = all.rank;
    if (send->peer == all.rank) {
        if (!match_or_keep(header, send->data))
            send->batch.failure = COLL_ERROR_MEMORY;
        return;
    }
    size_t enclosed = header->bytes <= COLL_LONGEST_BUFFERED_SEND ? header->bytes : 0;
    if (unfinished_messages > CONTROL_STREAMS / 2 ||
        !(send->envelope = malloc(sizeof *header + enclosed))) {
        send->batch.failure = COLL_ERROR_MEMORY;
        return;
    }
    header->stream = enclosed < header->bytes ? free_stream() : 0;
    memcpy(send->envelope, header, sizeof *header);
    if (enclosed)
        memcpy((message_header *)send->envelope + 1, send->data, enclosed);
    network->send(network, &send->batch, send->peer, tag_of(all.rank, MESSAGE_ENVELOPES),
                  send->envelope, sizeof *header + enclosed, false);
    if (header->stream)
        network->send(network, &send->batch, send->peer, tag_of(all.rank, header->stream),
                      send->data, header->bytes, true);
}

static void start_receive(message *receive)
{
    all.unmatched_receives++;
    unexpected **link = &all.oldest, *found;
    while ((found = *link) && !fits(receive, &found->header))
        link = &found->next;
    if (!found)
        return;
    if (!(*link = found->next))
        all.unexpected_end = link;
    deliver(receive, &found->header, found->data);
    free(found);
}

/* The shim reports a message that is too long for its receive as a mismatch. The API calls that
 * COLL_ERROR_COUNT. */
static coll_status outcome_of(const message *over)
{
    return over->batch.failure == COLL_ERROR_MISMATCH ? COLL_ERROR_COUNT : over->batch.failure;
}

static bool has_ended(message *one)
{
    return one->is_under_way && shim_batch_done(&one->batch);
}

void message_start(message *started)
{
    pthread_mutex_lock(&lock);
    message **link = all.end;
    *link = started;
    all.end = &started->next;
    unfinished_messages++;
    (started->is_send ? start_send : start_receive)(started);
    if (has_ended(started))
        finish(link, outcome_of(started));
    pthread_mutex_unlock(&lock);
}

void message_cancel(message *unwanted, coll_status status)
{
    pthread_mutex_lock(&lock);
    message **link = &all.first;
    while (*link && *link != unwanted)
        link = &(*link)->next;
    if (*link)
        finish(link, status);
    pthread_mutex_unlock(&lock);
}

/* Returns the time if the messages are to be examined, and otherwise 0. */
static double examination_time(void)
{
    double now = ++all.polls % POLLS_A_CLOCK_READING ? 0 : seconds_now();
    if (now < all.next_examination || now == 0)
        return 0;
    all.next_examination = now + SECONDS_BETWEEN_EXAMINATIONS;
    return now;
}

static bool team_is_broken(message *waiting, double now)
{
    coll_team *team = waiting->team;
    if (!team)
        return false;
    /* The shim does not tell whose data moves, so any steady traffic counts for a long message. */
    if (waiting->header.stream && all.fruitful_polls > STEADY_TRAFFIC) {
        waiting->seconds_awaited = 0;
        waiting->has_seen_all_leave = false;
    }
    coll_status status =
        now > 0 && !team->failure ? all.job->hooks->examine_message(waiting, now) : COLL_OK;
    if (status != COLL_OK)
        team_break_from(team, status, team->history.calls + 1);
    return waiting->broke_with_team = team->failure != COLL_OK;
}

bool messages_progress(void)
{
    if (!messages_are_active() || pthread_mutex_trylock(&lock) != 0)
        return false;
    bool moved = all.first && all.job->shim->progress(all.job->shim, NULL);
    all.fruitful_polls += moved;
    moved |= all.first && take_envelopes();
    double now = examination_time();
    for (message **link = &all.first, *one; (one = *link);) {
        if (has_ended(one) || team_is_broken(one, now)) {
            finish(link, one->broke_with_team ? one->team->failure : outcome_of(one));
            moved = true;
        } else {
            link = &one->next;
        }
    }
    if (now > 0)
        all.fruitful_polls = 0;
    pthread_mutex_unlock(&lock);
    return moved;
}

void messages_close(void)
{
    pthread_mutex_lock(&lock);
    while (all.first)
        finish(&all.first, COLL_ERROR_STATE);
    if (all.is_receiving && !shim_batch_done(&all.batch))
        all.job->shim->abandon(all.job->shim, &all.batch);
    for (unexpected *one; (one = all.oldest); free(one))
        all.oldest = one->next;
    memset(&all, 0, sizeof all);
    pthread_mutex_unlock(&lock);
}
