/* Numbers and headers for the teams that will be made from a team, traded ahead of time.
 *
 * All members of a parent make its children in one order, so each takes the same reservation with
 * no message. One allgather trades a batch, and the batches grow with the number of children. */
#ifndef RUNTIME_TEAMS_RESERVATIONS_H
#define RUNTIME_TEAMS_RESERVATIONS_H

#include "runtime/state/team_state.h"

/* What the other members reach a rank's part of a team by. */
typedef struct member_address {
    uint32_t number; /* NO_TEAM_NUMBER from a member that cannot go on */
    pool_handle header;
} member_address;

typedef struct reservation {
    uint32_t number;
    node_team *node; /* with room for the parent's ranks on the node; NULL without shared memory */
    /* That of the parent's rank r is addresses[r * stride]. They last until the next batch. */
    const member_address *addresses;
    size_t stride;
} reservation;

/* With no local ranks, it takes no shared memory. The number tells whether it has succeeded. */
member_address reservation_make(job_services *job, int local_ranks, reservation *made);
/* For one that no other rank will use. */
void reservation_cancel(const reservation *unused);

/* All members call these two together. The first starts a trade if one is due, and never waits. */
void reservations_prepare(coll_team *parent);
/* If it fails and the parent is not broken, it has failed on all members. */
coll_status reservation_take(coll_team *parent, reservation *taken);
void reservations_free(coll_team *parent);
/* Collective, and takes none. Unless the parent breaks, all members get the same answer. */
bool reservations_have_run_out(coll_team *parent);

#endif
