/* The team behind each communicator. It hangs on an attribute, with a cache in front. */
#ifndef MPI_COMMUNICATORS_COMMUNICATOR_H
#define MPI_COMMUNICATORS_COMMUNICATOR_H

#include "algorithms/call/collective.h"
#include "mpi/host/library.h"
#include "runtime/execution/operation.h"

#define UNNAMED_COMMUNICATOR "an unnamed communicator"

/* What holds for a communicator if it holds on any of its ranks. */
enum { GPU_RUNTIME_LOADED = 1, GPU_BUFFER_SEEN = 2, GPU_BUFFER_FOR_HOST = 4 };

/* Records are reused but never freed, so a thread may look at one that another is giving up. */
typedef struct communicator {
    _Atomic(MPI_Comm) handle; /* MPI_COMM_NULL while spare */
    coll_team *team;          /* NULL where the host serves */
    int rank, size;
    const char *refusal; /* why there is no team */
    extent *blocks;      /* room for two a rank, made on first use */
    extent *edge_blocks; /* the same for the edges of its topology */
    uint8_t gpu_facts;   /* as its ranks last agreed */
    unsigned calls_that_may_be_long;
    int topology; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH, by its constructor; or MPI_UNDEFINED */
    /* The team for neighbourhood calls if some rank has no edges, and so may skip them; or NULL. */
    coll_team *edge_team;
    struct communicator *next_spare, *next_made;
} communicator;

enum { COMMUNICATOR_CACHE_BITS = 8 };
/* Holds only records that have had a team. */
extern _Atomic(communicator *) communicator_cache[1 << COMMUNICATOR_CACHE_BITS]
    __attribute__((visibility("hidden")));

/* A communicator that has a team and was used lately, or NULL. */
static inline communicator *communicator_cached(MPI_Comm comm)
{
    communicator *record = atomic_load_explicit(
        &communicator_cache[handle_hash((uintptr_t)comm, COMMUNICATOR_CACHE_BITS)],
        memory_order_acquire);
    return record && atomic_load_explicit(&record->handle, memory_order_acquire) == comm &&
                   record->team
               ? record
               : NULL;
}

/* The team that runs a call on a communicator that has one. */
static inline coll_team *communicator_team(const communicator *on, collective kind, form how)
{
    return collective_runs_on_graph(kind) && how != PERSISTENT && on->edge_team ? on->edge_team
                                                                                : on->team;
}

/* Who serves a call: a team and its record, or else the host. */
typedef struct service {
    coll_team *team;
    communicator *record;
    const char *refusal; /* NULL where there is nothing to report */
    bool leads;          /* this rank counts the call for the report */
} service;

/* If the caller may block, all ranks call together, and a missing team is made. */
service communicator_of(MPI_Comm comm, bool may_block);

/* How a constructor's result comes from its first argument, the parent. */
typedef enum origin {
    AS_COPY,
    AS_PART,   /* of some of its ranks, in a call that all of them make */
    BY_MEMBERS /* in a call of the new members, who have no team in common */
} origin;

typedef struct construction {
    MPI_Comm parent;
    origin origin;
    coll_team *team; /* the parent's, if the new one comes from that */
    size_t children; /* of that team, before the host's constructor */
    int topology;    /* of the new communicator, as in its record */
} construction;

/* These two bracket the host's constructor, so that libcoll's messages, if it needs any, travel
 * beside the host's. The second gives the new communicator its team, and takes MPI_COMM_NULL too.
 * If that team is broken, as it is if the parent's is, it raises the error on the parent and
 * returns it. */
construction communicator_prepare(MPI_Comm parent, origin how, int topology);
int communicator_adopt(MPI_Comm comm, const construction *making);
/* Before MPI_Comm_idup. If it returns true, pending_dup_end is due afterwards. */
bool communicator_prepare_copy(MPI_Comm parent);
/* Passes the communicator's name on to its team. */
void communicator_rename(MPI_Comm comm);

/* Bracket the host's freeing of a communicator. Attribute callbacks may still call collectives on
 * it, which must not give it a new team. */
typedef struct free_scope {
    MPI_Comm comm;
    struct free_scope *outer;
} free_scope;
void communicator_free_begin(free_scope *scope, MPI_Comm comm);
void communicator_free_end(const free_scope *scope);

void communicators_start(coll_team *world, uint8_t gpu_facts);
/* Frees every team but the world's. */
void communicators_stop(void);

#endif
