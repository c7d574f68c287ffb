/* The ledger is this process's account of its collectives, with a row for each kind of call and for
 * what served it. observation.c adds to it from any thread, and summary.c copies it. Rows and
 * descriptions never move until the ledger is closed, so others may keep pointers to them. */
#ifndef RUNTIME_PROFILE_RECORDING_LEDGER_H
#define RUNTIME_PROFILE_RECORDING_LEDGER_H

#include "runtime/execution/operation.h"
#include "runtime/profile/recording/clock.h"
#include "support/record_table.h"

#include <pthread.h>

/* What the report says of a team. Teams with equal descriptions share their rows, which keeps the
 * rows few. */
typedef struct team_description {
    char name[64];
    int32_t ranks, nodes; /* `nodes` is 0 where unknown */
} team_description;

/* Stands for the team of any collective that the host makes inside an MPI-IO call. The MPI-IO row
 * has that time, so the report leaves such rows out. They are still observed like any other,
 * because the ranks of a team must all note the same calls. */
extern const team_description team_inside_file_call;

/* Calls that look alike to the program. */
typedef struct call_kind {
    const team_description *team;
    uint64_t max_bytes; /* a power of two; 0 without data, and where sizes are hidden */
    uint32_t collective, form;
} call_kind;

typedef struct call_totals {
    uint64_t calls;      /* counted by one rank of the team only */
    uint64_t rank_calls; /* counted by every rank */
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
    nanoseconds unsampled; /* the row's time that no call site has been charged with yet */
} ledger_row;

typedef struct ledger_state {
    pthread_mutex_t lock; /* guards all that profile/ keeps for the process */
    record_table rows;
    nanoseconds opened_at;
    nanoseconds inside;           /* the total time in collectives */
    nanoseconds in_collective_io; /* the time in collective MPI-IO calls */
    call_kind latest;             /* the call that began last */
    nanoseconds in_call_since;    /* when `latest` began, or 0 once it has returned */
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

static inline bool is_inside_file_call(call_kind kind)
{
    return kind.team == &team_inside_file_call;
}

call_kind call_kind_of(const team_description *team, collective kind, form how, block_sizes blocks);
void call_totals_add(call_totals *sum, const call_totals *more);

/* These two find or add a description, and take the ledger's lock. When the table is full they
 * return one named "others". */
const team_description *ledger_describe(const char *name, int ranks, int nodes);
const team_description *ledger_describe_team(coll_team *team);

/* Finds or adds a row, and never returns NULL. The caller of this and of ledger_add_time holds the
 * ledger's lock. */
ledger_row *ledger_row_for(call_kind kind, const served_by *server);
void ledger_add_time(ledger_row *row, nanoseconds time);

/* The time that this thread has so far charged to the program's collectives. It takes no lock. */
nanoseconds ledger_thread_time(void);

void ledger_open(void);
void ledger_close(void);

#endif
