/* coll_send, coll_recv and their nonblocking forms: the checks of their arguments, and their
 * requests. request.c calls the functions below for a request that has a transfer. */
#ifndef RUNTIME_POINT_TO_POINT_H
#define RUNTIME_POINT_TO_POINT_H

#include "runtime/progress/messages.h"

typedef struct transfer {
    message message;
    size_t room;
    coll_envelope *envelope; /* the program's, or NULL */
} transfer;

/* For a transfer that is done: fills in its envelope, and gives its status and error message. */
coll_status transfer_conclude(transfer *over);

#endif
