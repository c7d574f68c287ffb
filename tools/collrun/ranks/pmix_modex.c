#include "tools/collrun/ranks/pmix_modex.h"

#include "tools/collrun/ranks/pmix_handler.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

/* The start of a message, in the network's byte order. In a reply the rank's data follows. */
typedef struct header {
    uint32_t is_reply, rank, asking_host, status;
} header;

typedef struct outgoing {
    struct outgoing *next;
    int host;
    buffer message;
} outgoing;

/* A local rank's fetch that awaits its reply. */
typedef struct fetch {
    struct fetch *next;
    pmix_rank_t rank;
    pmix_modex_cbfunc_t deliver;
    void *context;
} fetch;

static struct {
    const char *name;
    const launch *job;
    int host;
    int alarm;            /* readable once the outbox has got a message */
    pthread_mutex_t lock; /* guards both lists, to which the library's thread adds */
    outgoing *outbox;
    fetch *pending;
} modex = {.alarm = -1, .lock = PTHREAD_MUTEX_INITIALIZER};

bool pmix_modex_open(const char *name, const launch *job, int host)
{
    modex.name = name;
    modex.job = job;
    modex.host = host;
    return (modex.alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) >= 0;
}

static void post(int host, header head, const char *data, size_t bytes)
{
    outgoing *added = allocate(1, sizeof *added);
    added->host = host;
    buffer_add(&added->message, &head, sizeof head);
    if (bytes)
        buffer_add(&added->message, data, bytes);
    pthread_mutex_lock(&modex.lock);
    added->next = modex.outbox;
    modex.outbox = added;
    pthread_mutex_unlock(&modex.lock);
    eventfd_write(modex.alarm, 1);
}

pmix_status_t pmix_modex_fetch(const pmix_proc_t *wanted, const pmix_info_t *options, size_t count,
                               pmix_modex_cbfunc_t deliver, void *context)
{
    (void)options, (void)count;
    if (strcmp(wanted->nspace, modex.name) != 0 || wanted->rank >= (pmix_rank_t)modex.job->size)
        return PMIX_ERR_NOT_FOUND;
    fetch *added = allocate(1, sizeof *added);
    pthread_mutex_lock(&modex.lock);
    *added = (fetch){modex.pending, wanted->rank, deliver, context};
    modex.pending = added;
    pthread_mutex_unlock(&modex.lock);
    post(modex.job->host_of[wanted->rank],
         (header){.rank = htonl(wanted->rank), .asking_host = htonl((uint32_t)modex.host)}, NULL,
         0);
    return PMIX_SUCCESS;
}

static void silence_alarm(void *context)
{
    (void)context;
    eventfd_read(modex.alarm, &(eventfd_t){0});
}

void pmix_modex_watch(events *round)
{
    events_watch(round, &modex.alarm, POLLIN, silence_alarm, NULL);
}

bool pmix_modex_take(int *host, buffer *message)
{
    pthread_mutex_lock(&modex.lock);
    outgoing *taken = modex.outbox;
    if (taken)
        modex.outbox = taken->next;
    pthread_mutex_unlock(&modex.lock);
    if (!taken)
        return false;
    *host = taken->host;
    *message = taken->message;
    free(taken);
    return true;
}

static void reply(pmix_status_t status, char *data, size_t bytes, void *context)
{
    header *head = context;
    head->is_reply = htonl(true);
    head->status = htonl((uint32_t)status);
    post((int)ntohl(head->asking_host), *head, data, bytes);
    free(head);
}

/* The library holds the request until the rank has committed its data. */
static void serve_request(header head)
{
    header *kept = allocate(1, sizeof *kept);
    *kept = head;
    pmix_status_t status = PMIX_ERR_INIT;
    if (modex.name) {
        pmix_proc_t wanted;
        PMIX_LOAD_PROCID(&wanted, modex.name, ntohl(head.rank));
        status = PMIx_server_dmodex_request(&wanted, reply, kept);
    }
    if (status != PMIX_SUCCESS)
        reply(status, NULL, 0, kept);
}

/* Each request gets one reply, so a reply ends one fetch of its rank. */
static void finish_fetch(header head, const char *data, size_t bytes)
{
    pthread_mutex_lock(&modex.lock);
    fetch **link = &modex.pending;
    while (*link && (*link)->rank != ntohl(head.rank))
        link = &(*link)->next;
    fetch *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&modex.lock);
    if (!found)
        return;
    char *copy = memcpy(allocate(bytes + 1, 1), data, bytes);
    found->deliver((pmix_status_t)ntohl(head.status), copy, bytes, found->context, free, copy);
    free(found);
}

void pmix_modex_receive(const void *message, size_t bytes)
{
    header head;
    if (bytes < sizeof head)
        return;
    memcpy(&head, message, sizeof head);
    if (head.is_reply)
        finish_fetch(head, (const char *)message + sizeof head, bytes - sizeof head);
    else
        serve_request(head);
}
