#include "messages.h"

#include <math.h>
#include <stdlib.h>

/* FRAGMENT is the size of UCX's segments. The times are estimates of what each end spends in
 * UCX. */
#define FRAGMENT (8 * KIB)
#define CALL_SECONDS 60e-9
#define FRAGMENT_SECONDS 40e-9

struct message {
    message *next;
    int from, to, lane;
    size_t bytes;
    bool has_send, has_receive, copied_in;
    int send_batch, receive_batch;
    double ready; /* when its next copy can begin */
    double whole; /* when its last fragment is in shared memory */
};

enum { BATCH = 1024 };
struct message_batch {
    struct message_batch *next;
    message messages[BATCH];
};

static void release(post_office *post, message *unused)
{
    unused->next = post->spare;
    post->spare = unused;
}

static message *new_message(post_office *post)
{
    if (!post->spare) {
        struct message_batch *batch = malloc(sizeof *batch);
        if (!batch)
            abort();
        batch->next = post->batches;
        post->batches = batch;
        for (int i = 0; i < BATCH; i++)
            release(post, &batch->messages[i]);
    }
    message *taken = post->spare;
    post->spare = taken->next;
    return taken;
}

void messages_free(post_office *post)
{
    for (struct message_batch *batch; (batch = post->batches); free(batch))
        post->batches = batch->next;
}

static void append(message_queue *queue, message *added)
{
    added->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
}

static message *take_first(message_queue *queue)
{
    message *first = queue->first;
    queue->first = first->next;
    return first;
}

/* Takes the message whose other end has started, or else queues a new one. */
static message *match(post_office *post, message end)
{
    message_queue *queue = &post->unmatched[end.to][end.from][end.lane];
    if (queue->first && queue->first->has_send != end.has_send) {
        queue->first->has_send = queue->first->has_receive = true;
        return take_first(queue);
    }
    message *fresh = new_message(post);
    *fresh = end;
    append(queue, fresh);
    return fresh;
}

/* A line is taken from the core that polls it, and fetched back. */
static double notice_seconds(const post_office *post, const message *sent)
{
    return 2 * memory_latency(post->memory, sent->from, sent->to);
}

static size_t fragments_of(const message *sent)
{
    return larger(1, divide_up(sent->bytes, FRAGMENT));
}

/* Each end copies between its private data and fragments that lie in the sender's cache. */
static double copy(post_office *post, const message *sent, int rank)
{
    touch step = {rank, post->ranks->clocks[rank], (double)fragments_of(sent) * FRAGMENT_SECONDS};
    touch_private(post->memory, &step, rank, sent->bytes);
    touch_cached(post->memory, &step, sent->from, larger(sent->bytes, 1));
    return touch_end(&step);
}

static void copy_in(post_office *post, message *sent)
{
    double *clock = &post->ranks->clocks[sent->from], start = *clock;
    *clock = copy(post, sent, sent->from);
    sent->copied_in = true;
    sent->ready =
        start + (*clock - start) / (double)fragments_of(sent) + notice_seconds(post, sent);
    sent->whole = *clock + notice_seconds(post, sent);
    post->unfinished[sent->from][sent->lane][sent->send_batch]--;
}

static void hand_on(post_office *post, message *sent, int rank)
{
    int next = sent->copied_in ? sent->to : sent->from;
    append(&post->copies[next], sent);
    if (next != rank)
        schedule_wake(post->ranks, next, post->ranks->clocks[rank]);
}

static void go_on_if_matched(post_office *post, message *sent, int rank)
{
    if (!sent->has_send || !sent->has_receive)
        return;
    /* The receiver's answer to the sender's request. */
    if (!sent->copied_in)
        sent->ready = fmax(sent->ready, post->ranks->clocks[rank]) + CALL_SECONDS +
                      notice_seconds(post, sent);
    hand_on(post, sent, rank);
}

void message_send(post_office *post, int rank, int lane, const step *send)
{
    message *sent =
        match(post, (message){NULL, rank, send->peer, lane, send->bytes, .has_send = true});
    sent->send_batch = send->batch;
    post->unfinished[rank][lane][send->batch]++;
    post->ranks->clocks[rank] += CALL_SECONDS;
    if (send->bytes <= FRAGMENT)
        copy_in(post, sent);
    else
        sent->ready = post->ranks->clocks[rank] + notice_seconds(post, sent);
    go_on_if_matched(post, sent, rank);
}

void message_receive(post_office *post, int rank, int lane, const step *receive)
{
    post->unfinished[rank][lane][receive->batch]++;
    post->ranks->clocks[rank] += CALL_SECONDS;
    message *sent = match(
        post, (message){NULL, receive->peer, rank, lane, receive->bytes, .has_receive = true});
    sent->receive_batch = receive->batch;
    go_on_if_matched(post, sent, rank);
}

bool messages_progress(post_office *post, int rank)
{
    double *clock = &post->ranks->clocks[rank];
    if (!post->copies[rank].first)
        return false;
    if (*clock < post->copies[rank].first->ready) {
        *clock = post->copies[rank].first->ready;
        return true;
    }
    message *sent = take_first(&post->copies[rank]);
    if (!sent->copied_in) {
        /* The receiver starts on the first fragment, while the sender goes on. */
        double start = *clock;
        copy_in(post, sent);
        append(&post->copies[sent->to], sent);
        schedule_wake(post->ranks, sent->to, start);
        return true;
    }
    *clock = fmax(copy(post, sent, rank) + memory_latency(post->memory, rank, sent->from) / 2,
                  sent->whole);
    post->unfinished[rank][sent->lane][sent->receive_batch]--;
    release(post, sent);
    return true;
}
