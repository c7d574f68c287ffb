/* How a team breaks. */
#ifndef RUNTIME_STATE_TEAM_FAILURE_H
#define RUNTIME_STATE_TEAM_FAILURE_H

#include "support/basics.h"
#include "support/status.h"

/* Marks the team as broken: its running calls and all later ones fail with this. Returns false if
 * it was broken already. */
bool team_end(coll_team *team, coll_status status, const char *message);
/* This rank alone cannot make a call, for the reason in this thread's message. Its later calls
 * would meet the others' earlier ones, so they all fail too. Returns the status. */
coll_status team_break(coll_team *team, coll_status status);
/* The same, with the message as it is. No call from this serial on will finish. */
coll_status team_break_from(coll_team *team, coll_status status, uint64_t serial);
/* Adds where it happened to this thread's message, and returns the status. */
coll_status team_locate_failure(const coll_team *team, coll_status status);
/* The status and message of a broken team. */
coll_status team_failure(const coll_team *team);

#endif
