/* Maps each MPI communicator to the libcoll team that serves it. The record is stored as an
 * attribute of the communicator and lives until that is freed; a lock-free cache in front saves
 * asking the host. The entry points in mpi/calls/ use this, from any thread that may call MPI.
 * Making a team is collective over the communicator. */
#ifndef MPI_COMMUNICATORS_COMMUNICATOR_H
#define MPI_COMMUNICATORS_COMMUNICATOR_H

#include "algorithms/call/collective.h"
#include "mpi/host/library.h"
#include "runtime/execution/operation.h"

#define UNNAMED_COMMUNICATOR "an unnamed communicator"

/* Flags that the ranks OR together: each holds for a communicator if it holds on any of its
 * ranks. */
enum { GPU_RUNTIME_LOADED = 1, GPU_BUFFER_SEEN = 2, GPU_BUFFER_FOR_HOST = 4 };

/* What libcoll keeps for one communicator. Records are reused but never freed, so a thread may
 * safely read one that another thread is releasing. */
typedef struct communicator {
    _Atomic(MPI_Comm) handle; /* MPI_COMM_NULL while the record is unused */
    coll_team *team;          /* NULL if the host serves the communicator */
    int rank, size;
    const char *refusal; /* why there is no team */
    extent *blocks;      /* scratch for v-collectives: two per rank, allocated on first use */
    extent *edge_blocks; /* scratch for neighbourhood collectives: one per edge */
    uint8_t gpu_facts;   /* the GPU_* flags on which the ranks last agreed */
    unsigned calls_that_may_be_long;
    int topology; /* MPI_CART, MPI_GRAPH, MPI_DIST_GRAPH or MPI_UNDEFINED */
    /* The team for neighbourhood calls if some rank has no edges, and so may skip them; or NULL. */
    coll_team *edge_team;
    struct communicator *next_spare, *next_made;
} communicator;

enum { COMMUNICATOR_CACHE_BITS = 8 };
/* A direct-mapped cache, indexed by the hash of the handle. Only records with a team are
 * entered. */
extern _Atomic(communicator *) communicator_cache[1 << COMMUNICATOR_CACHE_BITS]
    __attribute__((visibility("hidden")));

/* Looks in the cache only. NULL does not mean that there is no team: call communicator_of next. */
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
    bool leads;          /* this is the one rank that counts the call for the report */
} service;

/* Finds out who serves calls on `comm`. If it has no record yet and `may_block` is set, this makes
 * its team, which is collective over the communicator. */
service communicator_of(MPI_Comm comm, bool may_block);

/* How a constructor's result comes from its first argument, the parent. */
typedef enum origin {
    AS_COPY,
    AS_PART,   /* some of the parent's ranks, in a call that all of them make */
    BY_MEMBERS /* in a call of only the new members, who have no team in common */
} origin;

typedef struct construction {
    MPI_Comm parent;
    origin origin;
    coll_team *team; /* the parent's team, if the new team is derived from it */
    size_t children; /* that team's count of children before the host's constructor ran */
    int topology;    /* the new communicator's kind of topology */
} construction;

/* Call communicator_prepare before the host's constructor and communicator_adopt after it, so that
 * any messages of libcoll's overlap with the host's. communicator_adopt gives the new communicator
 * its team, and accepts MPI_COMM_NULL too. If that team is broken, as it is if the parent's is, it
 * raises the error on the parent and returns it. */
construction communicator_prepare(MPI_Comm parent, origin how, int topology);
int communicator_adopt(MPI_Comm comm, const construction *making);
/* Call this before the host's MPI_Comm_idup. If it returns true, call pending_dup_end
 * afterwards. */
bool communicator_prepare_copy(MPI_Comm parent);
/* Passes the communicator's name on to its team. */
void communicator_rename(MPI_Comm comm);

/* communicator_free_begin and communicator_free_end bracket the host's freeing of a communicator.
 * Attribute callbacks may still call collectives on it, which must not give it a new team. */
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
