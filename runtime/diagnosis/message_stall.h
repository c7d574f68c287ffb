/* Finds out why a point-to-point message does not end. runtime/progress/messages.c calls this
 * through the team's hooks, with its lock held, up to twenty times a second for each unfinished
 * message. */
#ifndef RUNTIME_DIAGNOSIS_MESSAGE_STALL_H
#define RUNTIME_DIAGNOSIS_MESSAGE_STALL_H

#include "runtime/progress/messages.h"

/* Fails if a member of the team has died, if no rank is left that could match the message, or if
 * the team's timeout has run out. */
coll_status message_examine(message *waiting, double now);

#endif
