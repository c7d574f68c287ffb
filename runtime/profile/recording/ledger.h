/* This process's account of its collectives: a row for each kind of call, and the totals. */
#ifndef RUNTIME_PROFILE_RECORDING_LEDGER_H
#define RUNTIME_PROFILE_RECORDING_LEDGER_H

#include "runtime/execution/operation.h"
#include "runtime/profile/recording/clock.h"
#include "support/record_table.h"

#include <pthread.h>

/* Teams that have the same share their rows, which keeps the rows few. */
typedef struct team_description {
    char name[64];
    int32_t ranks, nodes; /* the second is 0 where unknown */
} team_description;

/* Calls that look alike to the program. */
typedef struct call_kind {
    const team_description *team;
    uint64_t max_bytes; /* a power of two; 0 without data, and where sizes are hidden */
    uint32_t collective, form;
} call_kind;

typedef struct call_totals {
    uint64_t calls;      /* once for each team */
    uint64_t rank_calls; /* once for each rank */
    uint64_t compared_calls;
    nanoseconds time, waiting;
    block_sizes blocks;
} call_totals;

typedef struct ledger_row {
    struct {
        call_kind kind;
        const served_by *served_by;
    } key;
    call_totals totals;
    nanoseconds unsampled; /* of its time, what no call site has been charged with */
} ledger_row;

typedef struct ledger_state {
    pthread_mutex_t lock; /* around all that profile/ keeps for the process */
    record_table rows;
    nanoseconds opened_at;
    nanoseconds inside;        /* collectives, all told */
    call_kind latest;          /* the call that began last */
    nanoseconds in_call_since; /* or 0, once that has returned */
} ledger_state;

extern ledger_state ledger __attribute__((visibility("hidden")));

static inline void ledger_lock(void)
{
    pthread_mutex_lock(&ledger.lock);
}

static inline void ledger_unlock(void)
{
    pthread_mutex_unlock(&ledger.lock);
}

static inline void block_sizes_add(block_sizes *sum, uint64_t bytes)
{
    sum->count += bytes > 0;
    sum->bytes += bytes;
    sum->longest = larger(sum->longest, bytes);
}

call_kind call_kind_of(const team_description *team, collective kind, form how, block_sizes blocks);
void call_totals_add(call_totals *sum, const call_totals *more);

/* These take the lock. Neither returns NULL. */
const team_description *ledger_describe(const char *name, int ranks, int nodes);
const team_description *ledger_describe_team(coll_team *team);

/* Under the lock. Never NULL. */
ledger_row *ledger_row_for(call_kind kind, const served_by *server);
void ledger_add_time(ledger_row *row, nanoseconds time);

void ledger_open(void);
void ledger_close(void);

#endif
