/* The call log records this rank's latest calls, so that ranks which are out of step can say how
 * their calls differ. runtime/calls/ adds each call, and runtime/diagnosis/ reads the logs.
 *
 * A team hashes each call into a running "digest", which its signals and messages carry. So ranks
 * whose calls have differed never take each other's data. The log holds what the digest was made
 * of. A call's "serial" counts all logged calls of its team, including libcoll's own; its "number"
 * counts only the program's.
 *
 * The log is one ring for all teams, and takes no lock. It lies in the pool if there is one, so
 * that the node's other ranks can read it whatever this rank is doing. Only the thread that is
 * making a team's call may add to that team's history. */
#ifndef RUNTIME_STATE_CALL_LOG_H
#define RUNTIME_STATE_CALL_LOG_H

#include "runtime/execution/execution.h"
#include "runtime/state/signature.h"

#include <stdatomic.h>

/* One logged call. The last word is the XOR of the other words and the call's key. So a reader
 * needs no lock: a record that is half written, or is another call's, does not give the key
 * back. */
typedef struct call_record {
    _Atomic uint64_t words[4];
} call_record;

enum { CALL_LOG_RECORDS = 1024, EXCERPT_CALLS = 8 };

extern call_record *own_call_log;
/* The index of the next record. Threads that log at the same moment may lose a record, which is
 * cheaper than an atomic increment. */
extern atomic_uint call_log_next;

/* A team's calls so far. The members' digests are equal after each call while they are in step. */
typedef struct call_history {
    uint64_t identity; /* unique among all teams that the job ever has */
    uint64_t digest;
    _Atomic uint64_t calls, last_finished;
    atomic_bool ended;
} call_history;

typedef struct logged_call {
    signature signature;
    uint64_t serial;
    uint32_t digest;     /* the low half of the digest */
    uint32_t number;     /* the call's place among the program's calls on the team */
    coll_status failure; /* COLL_OK, COLL_ERROR_MISMATCH, or COLL_ERROR_PEER for any other */
} logged_call;

/* The latest calls of one team up to some serial, newest first. */
typedef struct log_excerpt {
    uint32_t count;
    bool finished; /* in an answer: the rank has finished the call at that serial */
    logged_call calls[EXCERPT_CALLS];
} log_excerpt;

static ALWAYS_INLINE call_record *call_log_take_record(void)
{
    unsigned next = atomic_load_explicit(&call_log_next, memory_order_relaxed);
    atomic_store_explicit(&call_log_next, next + 1, memory_order_relaxed);
    return &own_call_log[next % CALL_LOG_RECORDS];
}

/* The key is the team's identity plus the call's serial. */
static ALWAYS_INLINE void call_record_write(call_record *record, uint64_t key, uint64_t first,
                                            uint64_t second, uint64_t third)
{
    _Atomic uint64_t *words = record->words;
    atomic_store_explicit(&words[0], first, memory_order_relaxed);
    atomic_store_explicit(&words[1], second, memory_order_relaxed);
    atomic_store_explicit(&words[2], third, memory_order_relaxed);
    atomic_store_explicit(&words[3], key ^ first ^ second ^ third, memory_order_relaxed);
}

/* What a reduction adds to the digest. Types count by width and kind alone, since programs that mix
 * signed with unsigned get right sums from any MPI library. */
static inline uint64_t arithmetic_of(const reduction *how)
{
    return how ? how->element << 8 | (uint64_t)how->op << 2 | (uint64_t)how->commutative << 1 |
                     how->exact
               : 0;
}

/* What all calls of one signature add to the digest and the log. */
typedef struct log_entry {
    uint64_t hash, words[3];
} log_entry;

log_entry log_entry_of(signature call, uint64_t arithmetic);

static ALWAYS_INLINE call_mark call_log_add(call_history *history, const log_entry *call,
                                            uint32_t number)
{
    call_mark mark = {atomic_load_explicit(&history->calls, memory_order_relaxed) + 1,
                      hash_word(history->digest, call->hash)};
    atomic_store_explicit(&history->calls, mark.serial, memory_order_relaxed);
    history->digest = mark.digest;
    call_record_write(call_log_take_record(), history->identity + mark.serial, call->words[0],
                      mark.digest << 32 | call->words[1], call->words[2] | number);
    return mark;
}

/* The digest that a call's signals and tags carry while its ranks tell each other whether their
 * types have holes (see plan_for_all_types in runtime/calls/calls.c). */
static inline uint64_t digest_while_asking(uint64_t digest)
{
    return ~digest;
}

/* Moves the log into shared memory, or with NULL back to private memory. Records are not copied, so
 * this is only for the job's start and end. */
void call_log_move(void *shared);
/* Logs that the program makes no more calls on the team, unless that is logged already. */
void call_log_end(call_history *history, uint32_t last_number);
/* Logs that this call and all later ones will never finish on this rank. */
void call_log_fail(call_history *history, uint64_t serial, coll_status status);

/* Finds a team's call by its serial. Returns false if it was never logged, or has been
 * overwritten. */
bool call_log_find(const call_record *log, uint64_t identity, uint64_t serial, logged_call *found);
log_excerpt call_log_excerpt(const call_record *log, uint64_t identity, uint64_t last_serial);

#endif
