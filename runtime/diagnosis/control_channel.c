#include "runtime/diagnosis/control_channel.h"

#include "runtime/agreement.h"
#include "transport/network/ucx_shim.h"

#include <stdlib.h>

typedef struct letter {
    struct letter *next;
    shim_batch batch;
    control_message control_message;
} letter;

static struct {
    shim *shim;
    char *addresses;
    letter *outbox;
    letter incoming;
    int sender; /* of the letter that is coming in, or NOBODY */
} line;
static pthread_mutex_t outbox_lock = PTHREAD_MUTEX_INITIALIZER;

coll_status control_channel_open(void)
{
    const layout *world = the_job.world->layout;
    line.sender = NOBODY;
    /* Also on one node, since UCX's shared-memory transports cannot outlive a peer. */
    coll_status status = ucx_shim_open(
        (ucx_options){.peers = world->size, .watchful = true, .never_blocks = true}, &line.shim);
    return agree_on_addresses(status, line.shim, &line.addresses);
}

static void clear_outbox(bool all)
{
    pthread_mutex_lock(&outbox_lock);
    for (letter **link = &line.outbox, *one; (one = *link);) {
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
    bool sending = line.outbox;
    pthread_mutex_unlock(&outbox_lock);
    return sending;
}

void control_channel_close(void)
{
    if (line.shim)
        line.shim->close(line.shim);
    clear_outbox(true);
    free(line.addresses);
    memset(&line, 0, sizeof line);
}

void control_channel_send(int job_rank, const control_message *sent)
{
    letter *one = malloc(sizeof *one);
    if (!one)
        return;
    pthread_mutex_lock(&outbox_lock);
    *one = (letter){.next = line.outbox, .control_message = *sent};
    line.outbox = one;
    line.shim->send(line.shim, &one->batch, job_rank, (shim_tag){.source = the_job.bootstrap.rank},
                    &one->control_message, sizeof one->control_message, false);
    pthread_mutex_unlock(&outbox_lock);
}

bool control_channel_receive(control_message *received, int *job_rank)
{
    while (line.shim->progress(line.shim, NULL))
        continue;
    clear_outbox(false);
    shim_tag tag;
    size_t bytes;
    if (line.sender == NOBODY && ucx_shim_probe(line.shim, &tag, &bytes)) {
        line.sender = tag.source;
        line.incoming.batch = (shim_batch){0};
        line.shim->receive(line.shim, &line.incoming.batch, tag, &line.incoming.control_message,
                           sizeof(control_message));
    }
    if (line.sender == NOBODY || !shim_batch_done(&line.incoming.batch))
        return false;
    *received = line.incoming.control_message;
    received->text[sizeof received->text - 1] = '\0';
    *job_rank = line.sender;
    line.sender = NOBODY;
    return !line.incoming.batch.failure && *job_rank < the_job.bootstrap.size;
}
