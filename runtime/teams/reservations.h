/* A "reservation" is what a rank sets aside for a future team: a team number (team_numbers.h), and
 * a header in shared memory. A parent team exchanges its members' reservations ahead of time, a
 * batch in each allgather, and the batches grow with the number of its children. All members make
 * the children in the same order, so each takes the same reservation without a message.
 *
 * team_making.c and the MPI layer's constructors call this. A function that takes a parent counts
 * as a call on it, so only one thread at a time may be in one. */
#ifndef RUNTIME_TEAMS_RESERVATIONS_H
#define RUNTIME_TEAMS_RESERVATIONS_H

#include "runtime/state/team_state.h"

/* What the other members need in order to reach a rank's part of a team. */
typedef struct member_address {
    uint32_t number; /* NO_TEAM_NUMBER from a member that cannot go on */
    pool_handle header;
} member_address;

typedef struct reservation {
    uint32_t number;
    node_team *node; /* with room for the parent's ranks on the node; NULL without shared memory */
    /* The address of the parent's rank r is addresses[r * stride]. The array is valid until the
     * parent's next batch. */
    const member_address *addresses;
    size_t stride;
} reservation;

/* Makes one reservation, locally. If `local_ranks` is 0, it takes no shared memory. The result's
 * number is NO_TEAM_NUMBER on failure. */
member_address reservation_make(job_services *job, int local_ranks, reservation *made);
/* Releases a reservation that no other rank will use. */
void reservation_cancel(const reservation *unused);

/* Starts the exchange of a new batch if one is due. It is collective, but never waits. */
void reservations_prepare(coll_team *parent);
/* Takes the next reservation. It is collective, and may wait for the exchange. If it fails and the
 * parent is not broken, it has failed on all members. */
coll_status reservation_take(coll_team *parent, reservation *taken);
void reservations_free(coll_team *parent);
/* Whether reservation_take would fail for lack of room. It is collective. Unless the parent breaks,
 * all members get the same answer. */
bool reservations_have_run_out(coll_team *parent);

#endif
