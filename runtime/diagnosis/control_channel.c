#include "runtime/diagnosis/control_channel.h"

#include "transport/network/ucx_log.h"
#include "transport/network/ucx_shim.h"

#include <stdlib.h>

typedef struct envelope {
    struct envelope *next;
    shim_batch batch;
    control_message control_message;
} envelope;

static struct {
    shim *shim;
    int rank, size;
    envelope *outbox;
    envelope incoming;
    int sender; /* the source of the envelope that is coming in, or NOBODY */
} channel;
static pthread_mutex_t outbox_lock = PTHREAD_MUTEX_INITIALIZER;

static shim_tag tag_from(int source)
{
    return (shim_tag){.team = channel.shim->teams, .source = source, .digest = WATCHDOG_MESSAGES};
}

void control_channel_open(shim *network, int rank, int size)
{
    channel.shim = network;
    channel.rank = rank;
    channel.size = size;
    channel.sender = NOBODY;
    /* The channel often connects to a rank that has just died, which UCX would report on stdout. */
    if (network && network->has_connections)
        ucx_log_allow_muting(true);
}

static void clear_outbox(bool all)
{
    pthread_mutex_lock(&outbox_lock);
    for (envelope **link = &channel.outbox, *one; (one = *link);) {
        if (all || shim_batch_done(&one->batch)) {
            *link = one->next;
            free(one);
        } else {
            link = &one->next;
        }
    }
    pthread_mutex_unlock(&outbox_lock);
}

bool control_channel_is_sending(void)
{
    pthread_mutex_lock(&outbox_lock);
    bool sending = channel.outbox;
    pthread_mutex_unlock(&outbox_lock);
    return sending;
}

bool control_channel_has_lost(int job_rank)
{
    return channel.shim && channel.shim->has_connections &&
           ucx_shim_has_lost(channel.shim, job_rank);
}

void control_channel_close(void)
{
    if (channel.shim && channel.shim->has_connections) {
        channel.shim->close(channel.shim);
        ucx_log_allow_muting(false);
    } else {
        for (envelope *one = channel.outbox; channel.shim && one; one = one->next)
            channel.shim->abandon(channel.shim, &one->batch);
    }
    clear_outbox(true);
    memset(&channel, 0, sizeof channel);
}

void control_channel_send(int job_rank, const control_message *sent)
{
    envelope *one = channel.shim ? malloc(sizeof *one) : NULL;
    if (!one)
        return;
    pthread_mutex_lock(&outbox_lock);
    *one = (envelope){.next = channel.outbox, .control_message = *sent};
    channel.outbox = one;
    ucx_log_mute_thread(true);
    channel.shim->send(channel.shim, &one->batch, job_rank, tag_from(channel.rank),
                       &one->control_message, sizeof one->control_message, false);
    ucx_log_mute_thread(false);
    pthread_mutex_unlock(&outbox_lock);
}

bool control_channel_receive(control_message *received, int *job_rank)
{
    if (!channel.shim)
        return false;
    ucx_log_mute_thread(true);
    while (channel.shim->progress(channel.shim, NULL) && channel.shim->has_connections)
        continue;
    ucx_log_mute_thread(false);
    clear_outbox(false);
    int source = channel.sender == NOBODY ? channel.shim->probe(channel.shim, tag_from(0)) : -1;
    if (source >= 0) {
        channel.sender = source;
        channel.incoming.batch = (shim_batch){0};
        channel.shim->receive(channel.shim, &channel.incoming.batch, tag_from(source),
                              &channel.incoming.control_message, sizeof(control_message), NULL);
    }
    if (channel.sender == NOBODY || !shim_batch_done(&channel.incoming.batch))
        return false;
    *received = channel.incoming.control_message;
    received->text[sizeof received->text - 1] = '\0';
    *job_rank = channel.sender;
    channel.sender = NOBODY;
    return !channel.incoming.batch.failure && *job_rank < channel.size;
}
