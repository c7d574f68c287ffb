/* The watchdogs' own channel to each other. It is apart from the job's shim, so that it works while
 * that is stuck or belongs to the host, and it outlives the death of a peer. Any thread may send;
 * one receives. */
#ifndef RUNTIME_DIAGNOSIS_CONTROL_CHANNEL_H
#define RUNTIME_DIAGNOSIS_CONTROL_CHANNEL_H

#include "runtime/state/team_state.h"

typedef enum control_message_kind {
    CONTROL_MESSAGE_QUERY,
    CONTROL_MESSAGE_ANSWER,
    CONTROL_MESSAGE_CAUSE,
    CONTROL_MESSAGE_FAILURE
} control_message_kind;

typedef struct control_message {
    control_message_kind kind;
    uint32_t team;            /* the receiver's number for the team */
    uint32_t reply_team;      /* the sender's */
    int32_t rank, addressee;  /* the sender's and the receiver's, in the team */
    uint64_t calls;           /* the serial of the call in question; in an answer, of the latest */
    bool asking;              /* the sender is asking round about this team too */
    char text[MESSAGE_BYTES]; /* why the team ends; in an answer, where else the sender waits */
} control_message;

/* Takes over a watchful UCX shim that knows all ranks of the job. */
void control_channel_open(shim *own, int rank, int size);
void control_channel_close(void);
/* It may be lost. */
void control_channel_send(int job_rank, const control_message *sent);
bool control_channel_is_sending(void);
/* Returns false if nothing has come. */
bool control_channel_receive(control_message *received, int *job_rank);

#endif
