/* Sorts calls into the "kinds" that a team measures separately, and keeps the team's record for
 * each. All of a team's ranks make the same calls of each kind, so they stay in step by counting
 * them. The records have no lock: only the thread that is making the team's call may use them. */
#ifndef RUNTIME_MEASURING_KINDS_H
#define RUNTIME_MEASURING_KINDS_H

#include "runtime/measuring/findings.h"
#include "runtime/state/team_state.h"

/* Packs a collective, a form, the length rounded up to a power of two, and the reduction's
 * properties. */
typedef uint32_t kind_of_call;

enum { UNMEASURED = 0, KIND_BUCKET_BITS = 5 };
enum {
    KIND_FORM_SHIFT = 1,
    KIND_ARITHMETIC_SHIFT = 3,
    KIND_COLLECTIVE_SHIFT = 6,
    KIND_LENGTH_SHIFT = 11
};

typedef struct measured_calls {
    kind_of_call kind;
    uint32_t rest;          /* calls still to take the best choice before the next round begins */
    uint32_t credited_rest; /* the value of `rest` when savings were last added to the budget */
    nanoseconds saving;     /* the time that the best choice saves in each call */
    struct measured_calls *next;
    struct timed_round *round; /* NULL between rounds */
    nanoseconds review_time;   /* the time that this rank spent on the last review */
    nanoseconds stake;         /* roughly the total time of these calls so far */
    search search;
} measured_calls;

/* The mean length of the blocks of an allgatherv or a reduce_scatter. */
size_t mean_block(const operation *wanted, int ranks);

/* The kind of a call whose length is `bytes`, as in its workload: the vector or the mean block. */
static ALWAYS_INLINE kind_of_call kind_of_length(collective kind, form how, size_t bytes,
                                                 const reduction *sum)
{
    /* The algorithm decides where half and bfloat16 sums are rounded, so it must not change. */
    if (collective_does_nothing(kind, bytes) || (sum && sum->in_float))
        return UNMEASURED;
    bytes = is_short_bcast(kind, bytes) ? LONGEST_SHORT_BCAST : bytes;
    unsigned length = bytes > 1 ? 64 - (unsigned)__builtin_clzll(bytes - 1) : 0,
             arithmetic = sum ? sum->exact | (unsigned)sum->commutative << 1 |
                                    (unsigned)sum->suits_hosts << 2
                              : 0;
    return 1 | how << KIND_FORM_SHIFT | arithmetic << KIND_ARITHMETIC_SHIFT |
           kind << KIND_COLLECTIVE_SHIFT | length << KIND_LENGTH_SHIFT;
}

static ALWAYS_INLINE kind_of_call kind_of(const coll_team *team, const operation *wanted, form how)
{
    collective kind = wanted->collective;
    size_t bytes = !collective_is_irregular(kind) ? wanted->bytes
                   : collective_hides_sizes(kind) ? 0
                                                  : mean_block(wanted, team->size);
    return kind_of_length(kind, how, bytes, wanted->reduction);
}

static ALWAYS_INLINE measured_calls **kind_bucket(const coll_team *team, kind_of_call kind)
{
    return &team->measuring.kinds[kind * 0x9e3779b1U >> (32 - KIND_BUCKET_BITS)];
}

/* Returns the team's record for a kind of call, or NULL if it has none yet. */
static ALWAYS_INLINE measured_calls *measured_calls_find(const coll_team *team, kind_of_call kind)
{
    measured_calls *calls = team->measuring.kinds ? *kind_bucket(team, kind) : NULL;
    while (calls && calls->kind != kind)
        calls = calls->next;
    return calls;
}

/* Adds a zeroed record. Returns NULL if out of memory. */
measured_calls *measured_calls_add(coll_team *team, kind_of_call kind);
finding_scope scope_of_kind(const coll_team *team, const operation *wanted, kind_of_call kind);

#endif
