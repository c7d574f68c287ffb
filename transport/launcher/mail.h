/* Letters between a proxy and its neighbours in the tree, over the UCX shim. Those of one sender
 * arrive in order. Those without the job's key are dropped. */
#ifndef TRANSPORT_LAUNCHER_MAIL_H
#define TRANSPORT_LAUNCHER_MAIL_H

#include "transport/launcher/launch.h"

/* The parent is peer 0, and the branches follow. */
enum { PARENT = 0 };

typedef struct letter {
    int kind, number;
    const void *body;
    size_t bytes;
} letter;

typedef struct mail mail;
typedef void letter_handler(void *context, int peer, letter received);

/* `branch` is the parent's number for this proxy. */
mail *mail_open(const unsigned char key[KEY_BYTES], int branch, int branches);
buffer mail_address(const mail *box);
/* Letters for a peer wait until it is introduced. */
void mail_introduce(mail *box, int peer, const void *address, size_t bytes);
/* Copies the body. */
void mail_send(mail *box, int peer, letter content);
/* Moves letters on, and hands over those that have come. */
void mail_deliver(mail *box, letter_handler *handle, void *context);
/* A descriptor to sleep on until mail_deliver is due, or -1 if it is due now. */
int mail_arm(mail *box);
bool mail_has_lost(const mail *box, int peer);

#endif
