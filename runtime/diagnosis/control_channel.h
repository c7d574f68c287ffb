/* The channel on which the ranks' watchdog threads talk to each other. It must work while the job's
 * shim is stuck or belongs to the host MPI, and must outlive the death of a peer. So it is a UCX
 * shim of its own, except in a job on one node, whose shared-memory shim is fit for that. Any
 * thread may send, and only the watchdog thread receives. */
#ifndef RUNTIME_DIAGNOSIS_CONTROL_CHANNEL_H
#define RUNTIME_DIAGNOSIS_CONTROL_CHANNEL_H

#include "runtime/state/team_state.h"

typedef enum control_message_kind {
    CONTROL_MESSAGE_QUERY,
    CONTROL_MESSAGE_ANSWER,
    CONTROL_MESSAGE_CAUSE,
    CONTROL_MESSAGE_FAILURE,
    CONTROL_MESSAGE_HELLO, /* only opens a connection, whose loss then shows a death */
    /* `rank` is the dead rank's number in the job. The receiver tells the ranks between itself and
     * `addressee`. */
    CONTROL_MESSAGE_DEATH
} control_message_kind;

typedef struct control_message {
    control_message_kind kind;
    uint32_t team;           /* the receiver's number for the team */
    uint32_t reply_team;     /* the sender's */
    int32_t rank, addressee; /* the sender's and the receiver's, in the team */
    uint64_t calls; /* the serial of the call that waits; in an answer, of the latest call */
    bool asking;    /* the sender has its own inquiry open on this team */
    char text[MESSAGE_BYTES]; /* why the team ends; in an answer, where else the sender waits */
} control_message;

/* `network` is the job's shared-memory shim, or a watchful UCX shim that knows all ranks of the
 * job. The channel takes the latter over. While no channel is open, nothing is sent or received. */
void control_channel_open(shim *network, int rank, int size);
void control_channel_close(void);
/* The message is lost if memory is short or the peer is gone. */
void control_channel_send(int job_rank, const control_message *sent);
bool control_channel_is_sending(void);
/* Whether the channel has connections, and the one to a rank that it has sent to has broken. */
bool control_channel_has_lost(int job_rank);
/* Returns false if nothing has come. */
bool control_channel_receive(control_message *received, int *job_rank);

#endif
