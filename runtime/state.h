/* The job and its teams, as the runtime itself sees them. */
#ifndef RUNTIME_STATE_H
#define RUNTIME_STATE_H

#include "runtime/diagnosis/call_log.h"
#include "runtime/job.h"
#include "runtime/plan_cache.h"

#include "transport/shared_memory/pool.h"

typedef struct job {
    bool running;
    settings settings;
    policy policy;
    bootstrap bootstrap;
    job_host host;
    locality *localities;
    char *addresses;
    shim *shim;
    pool pool;
    coll_team *world;
    bool single_copy;
    wait_mode wait;
    bool shares_core; /* so a wait yields from its first round on */
    atomic_bool used_network, broken, lacked_memory;
    atomic_bool attended; /* a thread of the program is polling, so the helper need not */
    _Atomic uint64_t messages_sent, messages_received, bytes_sent;
} job;

extern job the_job;

/* What a rank knows of another member. */
typedef struct team_link {
    uint32_t number; /* the member's number for the team, which messages to it carry */
    uint32_t debt;   /* what was sent to it since it was last known to keep up */
} team_link;

/* A call of the program's, as messages name it: its collective and its number on the team. */
typedef uint64_t call_label;
enum { NO_CALL, OWN_CALL /* one of libcoll's own */ };

static inline call_label label_of(collective kind, uint32_t number)
{
    return (call_label)(kind + 1) << 32 | number;
}
static inline collective label_collective(call_label label)
{
    return (collective)((label >> 32) - 1);
}
static inline uint32_t label_number(call_label label)
{
    return (uint32_t)label;
}

struct coll_team {
    int rank, size;
    plan_cache cache;
    frames frames;
    uint32_t user_calls;
    call_history history;
    size_t unpolled_work; /* of blocking calls since the host last had a turn, in bytes */
    /* The watchdog reads these three. */
    _Atomic uint32_t calls;   /* that have begun, libcoll's own too */
    _Atomic uint32_t pulse;   /* counts up while a call that had to wait gets on */
    _Atomic call_label label; /* of the call that is running */
    atomic_int
        queued; /* its unfinished requests. While there are none, only its caller touches it */
    _Atomic(coll_status) failure;
    bool wants_large_area; /* and has not asked yet */
    bool under_memcheck;
    char *private_memory; /* for short calls */
    layout *layout;
    team_link *links;

    coll_request *first, *last; /* the queue, under the engine's lock */
    coll_team *next_busy;
    atomic_int users;
    choice *preferred; /* by collective, or NULL */
    char name[64];
    char *failure_message;

    struct timed_calls *timed; /* for the report, or NULL */
    bool on_list;
    coll_team *next_listed, **team_list_link;
    struct {
        uint32_t pulse;
        double still_since, left_to_another;
    } watched; /* the watchdog's own */
};

static inline resources team_resources(const coll_team *team)
{
    return (resources){team->layout, frames_slot_limit(&team->frames), the_job.single_copy};
}

void team_hold(coll_team *team);
void team_release(coll_team *team);
/* Marks the team as broken: its running call and all later ones fail with this. Returns false if
 * it was broken already. */
bool team_end(coll_team *team, coll_status status, const char *message);

/* As team_break, with this thread's message as it is. No call from this serial on will finish. */
coll_status team_break_from(coll_team *team, coll_status status, uint64_t serial);
/* Adds where it happened to this thread's message. */
void team_locate_failure(const coll_team *team);

/* All members call it together: moves the team to large areas, if all have one left. */
coll_status team_enlarge(coll_team *team);
/* Takes the layout over. */
coll_status team_create_world(layout *laid_out, coll_team **made);
/* Notes that this rank has left a trade that the others go on with. Returns the status. */
coll_status job_fall_out_of_step(coll_status status);
/* Frees all that the job holds, however far its start came. */
void job_dismantle(void);

#endif
