/* Point-to-point messages: coll_send, coll_recv, and what coll_team_create needs. Only native jobs
 * have them. Any thread may call these functions, and none of them waits.
 *
 * The shim cannot receive from any source or with any tag, so the matching is done here. A message
 * begins with an envelope, on one control stream of the shim. A short message's data travels in the
 * envelope. A long one's follows on a stream that the envelope names, and goes straight to the
 * buffer of the receive that the envelope has matched. */
#ifndef RUNTIME_PROGRESS_MESSAGES_H
#define RUNTIME_PROGRESS_MESSAGES_H

#include "runtime/state/team_state.h"

/* The header of an envelope. */
typedef struct message_header {
    uint64_t context; /* keeps apart the messages of different teams */
    uint64_t bytes;
    int32_t source, tag; /* the source is a rank in the team */
    uint32_t stream;     /* the stream of a long message's data; 0 if the data is in the envelope */
    int32_t job_source;
} message_header;

/* A send or a receive. Its owner fills in the first part, and zeroes the rest. */
typedef struct message {
    coll_team *team; /* the message fails if this team breaks; may be NULL */
    bool is_send;
    int peer; /* a rank in the job, or COLL_ANY_SOURCE */
    void *data;
    /* A send sets the context, length, source and tag. A receive sets the context, its room and the
     * tag that it wants, and afterwards finds the header of the message that it has matched. */
    message_header header;

    atomic_bool done;
    atomic_bool is_awaited; /* the team's timeout runs only while this is set */
    coll_status status;     /* if `broke_with_team` is set, use the team's failure instead */
    bool broke_with_team, is_under_way;
    struct message *next;
    shim_batch batch;
    size_t length;
    void *envelope; /* a send's header and any short data, from malloc */
    /* The remaining fields belong to runtime/diagnosis/message_stall.h. */
    double examined_at, age, seconds_awaited;
    int members_left;
    bool has_seen_all_leave;
} message;

void messages_open(const job_services *job, int job_rank);
/* Fails the messages that are left, and drops those that nobody has received. */
void messages_close(void);

/* Starts a send or a receive. The structure must stay where it is until the message is done. */
void message_start(message *started);
/* Ends the message with this status, unless it is done. */
void message_cancel(message *unwanted, coll_status status);

static inline bool message_is_done(const message *one)
{
    return atomic_load_explicit(&one->done, memory_order_acquire);
}

extern atomic_int unfinished_messages;

static inline bool messages_are_active(void)
{
    return atomic_load_explicit(&unfinished_messages, memory_order_relaxed) > 0;
}

/* Advances all messages, unless another thread is doing so. Returns whether anything moved. */
bool messages_progress(void);

#endif
