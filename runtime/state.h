/* The job and its teams, as the runtime itself sees them. */
#ifndef RUNTIME_STATE_H
#define RUNTIME_STATE_H

#include "runtime/job.h"
#include "runtime/plan_cache.h"
#include "transport/pool.h"

typedef struct job {
    bool running;
    settings settings;
    policy policy;
    bootstrap bootstrap;
    job_host host;
    seat *seats;
    char *addresses;
    shim *shim;
    pool pool;
    coll_team *world;
    bool single_copy;
    bool crowded; /* this node is */
    atomic_bool used_network, broken;
    atomic_bool attended; /* a thread of the program is polling, so the helper need not */
    _Atomic uint64_t messages_sent, messages_received, bytes_sent;
} job;

extern job the_job;

/* What a rank knows of another member. */
typedef struct team_link {
    uint32_t number; /* the member's number for the team, which messages to it carry */
    uint32_t debt;   /* what was sent to it since it was last known to keep up */
} team_link;

struct coll_team {
    int rank, size;
    plan_cache cache;
    frames frames;
    uint32_t calls;
    atomic_int
        queued; /* its unfinished requests. While there are none, only its caller touches it */
    _Atomic(coll_status) failure;
    bool wants_large_area; /* and has not asked yet */
    char *private_memory;  /* for short calls */
    layout *layout;
    team_link *links;

    coll_request *first, *last; /* the queue, under the engine's lock */
    coll_team *next_busy;
    atomic_int users;
    choice *preferred; /* by collective, or NULL */
    char name[64];
    char *failure_message;
};

static inline venue team_venue(const coll_team *team)
{
    return (venue){team->layout, frames_slot_limit(&team->frames), the_job.single_copy};
}

void team_hold(coll_team *team);
void team_release(coll_team *team);
/* Marks the team as broken, with this thread's message, and returns the status. */
coll_status team_break(coll_team *team, coll_status status);
/* The status and message of a broken team. */
coll_status team_failure(const coll_team *team);
/* All members call it together: moves the team to large areas, if all have one left. */
coll_status team_enlarge(coll_team *team);
/* Takes the layout over. */
coll_status team_create_world(layout *laid_out, coll_team **made);
/* Frees all that the job holds, however far its start came. */
void job_dismantle(void);

#endif
