#include "runtime/diagnosis/log_queries.h"

#include "runtime/diagnosis/team_list.h"
#include "runtime/waiting/helper.h"

#define SECONDS_BETWEEN_SERVICES 0.05

_Static_assert(CALL_LOG_RECORDS * sizeof(call_record) <= POOL_LOG_BYTES, "the pool has room");

enum { QUERY, ANSWER };
/* Limits on open queries, which must not pile up at a rank that is busy for hours. */
enum { MOST_AT_ONCE = 32, MOST_FOR_ONE_PEER = 8 };

typedef enum query_state { UNUSED, AWAITS_QUERY, AWAITS_ANSWER } query_state;

typedef struct query {
    query_state state;
    int peer;
    shim_batch messages;
    struct {
        uint64_t identity, serial;
    } subject;
    log_excerpt answer;
} query;

static struct {
    pthread_mutex_t lock;
    const coll_team *world;
    shim *network;
    bool uses_messages;
    double next_service;
    query own[MOST_AT_ONCE], others[MOST_AT_ONCE];
    int next_own; /* `own` is reused round-robin, so an answer has time to be fetched */
} queries = {.lock = PTHREAD_MUTEX_INITIALIZER};

static call_record *shared_log_of(int job_rank)
{
    const team_transport *world = &queries.world->transport;
    const int *node_of = world->layout->nodes.part_of;
    return world->node && node_of[job_rank] == node_of[world->rank]
               ? pool_log(world->node->pool, world->layout->local_index[job_rank])
               : NULL;
}

void log_queries_open(const coll_team *world)
{
    queries.world = world;
    queries.network = world->transport.shim;
    queries.uses_messages = world->size > 1 && (!shared_log_of(world->rank) ||
                                                world->transport.layout->nodes.count > 1);
    call_log_move(shared_log_of(world->rank));
}

static bool is_idle(query *one)
{
    return shim_batch_done(&one->messages);
}

static void give_up(query *one)
{
    if (!is_idle(one))
        queries.network->abandon(queries.network, &one->messages);
    one->state = UNUSED;
}

void log_queries_close(void)
{
    call_log_move(NULL);
    queries.uses_messages = false;
    for (int i = 0; i < MOST_AT_ONCE; i++) {
        give_up(&queries.own[i]);
        give_up(&queries.others[i]);
    }
}

bool log_queries_use_messages(void)
{
    return queries.uses_messages;
}

static shim_tag tag_from(int source, uint8_t step)
{
    return (shim_tag){
        .team = queries.network->teams, .source = source, .digest = LOG_QUERIES, .step = step};
}

static void ask(int peer, uint64_t identity, uint64_t serial)
{
    for (int tries = 0; tries < MOST_AT_ONCE; tries++) {
        query *one = &queries.own[queries.next_own];
        queries.next_own = (queries.next_own + 1) % MOST_AT_ONCE;
        if (!is_idle(one))
            continue;
        *one = (query){AWAITS_ANSWER, peer, .subject = {identity, serial}};
        shim *link = queries.network;
        link->receive(link, &one->messages, tag_from(peer, ANSWER), &one->answer,
                      sizeof one->answer, NULL);
        link->send(link, &one->messages, peer, tag_from(queries.world->rank, QUERY), &one->subject,
                   sizeof one->subject, false);
        helper_note_network_use(link);
        return;
    }
}

bool log_query(int job_rank, uint64_t identity, uint64_t serial, bool may_ask, log_excerpt *found)
{
    const call_record *log = shared_log_of(job_rank);
    if (log) {
        *found = call_log_excerpt(log, identity, serial);
        return true;
    }
    bool answered = false;
    int unanswered = 0;
    pthread_mutex_lock(&queries.lock);
    for (query *one = queries.own; one < queries.own + MOST_AT_ONCE; one++) {
        if (one->state == UNUSED || one->peer != job_rank)
            continue;
        bool same = one->subject.identity == identity && one->subject.serial == serial;
        if (!is_idle(one)) {
            may_ask &= !same && ++unanswered < MOST_FOR_ONE_PEER;
        } else if (same) {
            answered = !one->messages.failure;
            *found = one->answer;
            one->state = UNUSED;
        }
    }
    if (may_ask && !answered)
        ask(job_rank, identity, serial);
    pthread_mutex_unlock(&queries.lock);
    return answered;
}

/* A team that is gone had finished all its calls. */
static void note_if_unfinished(coll_team *team, void *context)
{
    query *one = context;
    if (team->history.identity == one->subject.identity &&
        team->history.last_finished < one->subject.serial)
        one->answer.finished = false;
}

/* Advances the answering of one query. Returns whether more queries may be waiting. */
static bool serve_with(query *one)
{
    shim *link = queries.network;
    if (one->state != AWAITS_QUERY && is_idle(one)) {
        int peer = link->probe(link, tag_from(0, QUERY));
        if (peer < 0)
            return false;
        *one = (query){AWAITS_QUERY, peer};
        link->receive(link, &one->messages, tag_from(peer, QUERY), &one->subject,
                      sizeof one->subject, NULL);
        link->progress(link, &one->messages);
    }
    if (one->state == AWAITS_QUERY && is_idle(one)) {
        one->state = UNUSED;
        one->answer = call_log_excerpt(own_call_log, one->subject.identity, one->subject.serial);
        one->answer.finished =
            one->answer.count && one->answer.calls->serial == one->subject.serial;
        team_list_visit(note_if_unfinished, one);
        link->send(link, &one->messages, one->peer, tag_from(queries.world->rank, ANSWER),
                   &one->answer, sizeof one->answer, false);
        if (!link->bars_helper)
            network_is_in_use = true;
    }
    return true;
}

static void serve(void)
{
    queries.network->progress(queries.network, NULL);
    bool more = true;
    for (query *one = queries.others; one < queries.others + MOST_AT_ONCE; one++)
        if (more || one->state == AWAITS_QUERY)
            more = serve_with(one);
}

void log_queries_serve(void)
{
    if (!queries.uses_messages || pthread_mutex_trylock(&queries.lock) != 0)
        return;
    double now = seconds_now();
    if (now >= queries.next_service) {
        queries.next_service = now + SECONDS_BETWEEN_SERVICES;
        serve();
    }
    pthread_mutex_unlock(&queries.lock);
}

bool log_queries_settle(void)
{
    if (!queries.uses_messages)
        return true;
    bool settled = true;
    pthread_mutex_lock(&queries.lock);
    serve();
    for (query *one = queries.own; one < queries.own + MOST_AT_ONCE; one++)
        settled &= is_idle(one);
    pthread_mutex_unlock(&queries.lock);
    /* A rank that a call has failed with may never answer. */
    return settled || queries.world->job->has_broken_team;
}
