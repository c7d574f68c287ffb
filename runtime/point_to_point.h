/* coll_send, coll_recv and their nonblocking forms. This part checks their arguments and makes
 * their requests, and runtime/progress/messages.h moves the data. A "transfer" is one such send or
 * receive. request.c concludes it for coll_wait and coll_test, and callbacks.c checks whether it is
 * done. */
#ifndef RUNTIME_POINT_TO_POINT_H
#define RUNTIME_POINT_TO_POINT_H

#include "runtime/progress/messages.h"

typedef struct transfer {
    message message;
    /* The length of the program's buffer, in bytes. */
    size_t room;
    coll_envelope *envelope; /* the program's, or NULL */
} transfer;

/* Concludes a transfer that is done: fills in the program's envelope, and returns the status. A
 * lack of memory or an unreachable peer breaks the team. */
coll_status transfer_conclude(transfer *over);

#endif
