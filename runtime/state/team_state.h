/* The structure behind coll_team, which is libcoll's communicator. runtime/teams/ makes and frees
 * teams; the rest of the runtime and the MPI layer use the fields.
 *
 * One thread at a time makes a team's calls. While the team has unfinished requests, any thread may
 * run them under the engine's lock (runtime/progress/engine.h), and the watchdog may read the
 * atomic fields at any time. A team is reference-counted, and its requests hold it. */
#ifndef RUNTIME_STATE_TEAM_STATE_H
#define RUNTIME_STATE_TEAM_STATE_H

#include "runtime/state/call_log.h"
#include "runtime/state/plan_cache.h"
#include "runtime/state/profile_state.h"
#include "support/time/ticks.h"

/* Identifies one of the program's calls in error messages, by its collective and its number on the
 * team. */
typedef uint64_t call_label;
enum { NO_CALL, OWN_CALL /* a call of libcoll's own */ };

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

/* Counts the threads that are blocked until some call ends. A timeout runs only while one is, since
 * a program may leave a request pending, and test it, for as long as it likes. */
typedef struct blocked_threads {
    atomic_uint now, so_far;
} blocked_threads;

struct active_call;
struct message;

/* The functions of higher folders that lower ones need. runtime/teams/team.c fills them in. A hook
 * that returns a failure also sets this thread's error message. */
typedef struct team_hooks {
    coll_status (*explain_fault)(const coll_team *team, const execution *failed);
    /* Called periodically for a call that takes no step. Returns COLL_OK while it may yet
     * finish. */
    coll_status (*examine_stall)(struct active_call *call);
    /* Called periodically for an unfinished point-to-point message. Returns COLL_OK while it may
     * yet finish. */
    coll_status (*examine_message)(struct message *waiting, double now);
    /* Whether a member, given as a rank of the job, is known to have broken the team. */
    bool (*has_failed)(const coll_team *team, int job_rank);
    /* Reports that this rank has broken the team, for the reason in this thread's error message. */
    void (*announce_failure)(const coll_team *team, coll_status status);
    /* Answers other ranks' queries of the call log. The helper thread calls it periodically. */
    void (*answer_peers)(void);
    void (*destroy)(coll_team *team);
} team_hooks;

/* What all teams of a job share. */
typedef struct job_services {
    const settings *settings;
    const policy *policy;
    const locality *localities; /* by rank in the job */
    shim *shim;
    memory_manager *memory_manager; /* NULL without shared memory */
    size_t slot_limit;              /* the same on all ranks */
    bool single_copy;               /* the kernel can copy between a node's processes */
    buffer_sharing sharing;
    heap_windows *heap_windows; /* NULL where no buffers are shared */
    bool has_threads;           /* several of the program's threads may be in libcoll at once */
    const team_hooks *hooks;
    traffic_counts traffic;
    atomic_bool has_broken_team, lacked_memory;
    atomic_bool has_deserted; /* this rank has left an exchange in which the others still wait */
} job_services;

/* The fields that a team holds for runtime/measuring/. */
typedef struct team_measuring {
    uint32_t unmeasured_calls;     /* calls still to come before measuring begins */
    uint32_t side_sums;            /* how many the team has started */
    struct measured_calls **kinds; /* a hash table, or NULL */
    bool bars_host;                /* a call has had data that an MPI library may mishandle */
    bool is_in_trial;              /* the latest call was a trial of some choice */
} team_measuring;

struct coll_team {
    int rank, size;
    job_services *job;
    team_transport transport;
    call_history history;
    uint32_t user_calls;
    bool is_diagnosed; /* its calls are checked or profiled */
    _Atomic(coll_status) failure;
    /* The number of unfinished requests. While it is 0, only the calling thread runs the team's
     * calls. */
    atomic_int queued;
    atomic_int queued_short; /* those of them that have is_short set */
    team_measuring measuring;
    plan_cache cache;

    coll_request *first, *last;        /* the queue, under the engine's lock */
    coll_team *next_busy, **busy_link; /* in one of the engine's lists */
    ticks moved_at;                    /* when a request last took a step, or was awaited */
    bool is_quiet; /* `moved_at` was long ago, so the engine seldom polls the team */
    atomic_int users;
    graph *graph;         /* for neighbourhood collectives, or NULL */
    choice *preferred;    /* by collective, or NULL */
    bool has_usual_plans; /* any new team of the same ranks would build the same plans */
    bool lets_ranks_skip; /* some members may never make its calls, so none may wait for all */
    size_t children;      /* the number of teams that have been derived from this one */
    struct reservation_batch *reserved; /* reservations for the next children, or NULL */
    _Atomic double timeout;             /* in seconds; 0 for none */
    /* If this team runs a persistent request in a native job, the team on which the request was
     * made; otherwise NULL. This team holds a reference to it. */
    coll_team *owner;
    bool has_outlived_job; /* the job has ended, so the team can only be freed */
    char name[64];
    char *failure_message;

    /* For the watchdog: the oldest call that has had to wait, and a "pulse" that rises whenever a
     * call makes progress. */
    _Atomic call_label waiting_label;
    _Atomic uint64_t waiting_serial;
    _Atomic uint32_t pulse;
    blocked_threads waiters;

    team_profile profile;

    /* The remaining fields belong to runtime/diagnosis/. */
    coll_team *next_listed, **list_link;
    struct {
        uint64_t pulse;
        double still_since, left_to_another;
    } watched;
};

static inline resources team_resources(const coll_team *team)
{
    return (resources){team->transport.layout, team->transport.node ? team->job->slot_limit : 0,
                       team->job->single_copy || team->job->sharing == MOST_BUFFERS_SHARED,
                       team->job->sharing};
}

static inline const locality *team_locality(const coll_team *team, int rank)
{
    return layout_locality(team->transport.layout, rank);
}

static ALWAYS_INLINE void team_claim_plans(coll_team *team)
{
    plan_cache_claim(&team->cache, team->job->has_threads);
}

/* Forgets the team's recent calls. Measuring calls this when it changes a choice, or frees the
 * counters that those records point to. */
static inline void team_forget_calls(coll_team *team)
{
    team_claim_plans(team);
    plan_cache_forget_calls(&team->cache);
    plan_cache_unclaim(&team->cache);
}

static inline void team_hold(coll_team *team)
{
    atomic_fetch_add_explicit(&team->users, 1, memory_order_relaxed);
}

static inline void team_release(coll_team *team)
{
    if (atomic_fetch_sub_explicit(&team->users, 1, memory_order_acq_rel) == 1)
        team->job->hooks->destroy(team);
}

#endif
