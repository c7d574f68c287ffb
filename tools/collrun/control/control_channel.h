/* Carries messages between a proxy and its neighbours in the tree, over the UCX shim. Messages from
 * one sender arrive in order, and any without the job's key are dropped. Sending never blocks. Only
 * the proxy's event loop may use the channel, which stays open until the process exits. */
#ifndef TOOLS_COLLRUN_CONTROL_CONTROL_CHANNEL_H
#define TOOLS_COLLRUN_CONTROL_CONTROL_CHANNEL_H

#include "tools/collrun/planning/launch.h"

/* The parent is peer 0, and the branches follow. */
enum { PARENT = 0 };

typedef struct message {
    int kind, number;
    const void *body;
    size_t bytes;
} message;

typedef struct control_channel control_channel;
typedef void message_handler(void *context, int peer, message received);

/* `branch` is the parent's number for this proxy. */
control_channel *control_channel_open(const unsigned char key[KEY_BYTES], int branch, int branches);
buffer control_channel_address(const control_channel *channel);
/* Gives a peer's address. Messages for the peer are queued until then. */
void control_channel_introduce(control_channel *channel, int peer, const void *address,
                               size_t bytes);
/* Queues a message. The body is copied. */
void control_channel_send(control_channel *channel, int peer, message content);
/* Makes progress, and calls `handle` for each message that has arrived. */
void control_channel_deliver(control_channel *channel, message_handler *handle, void *context);
/* A descriptor to sleep on until control_channel_deliver is due, or -1 if it is due now. */
int control_channel_arm(control_channel *channel);
bool control_channel_has_lost(const control_channel *channel, int peer);

#endif
