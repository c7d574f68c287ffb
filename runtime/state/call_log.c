#include "runtime/state/call_log.h"

#include <string.h>

/* The two bits of a record's second word that lie between the collective and the digest. */
#define FAILED (UINT64_C(1) << 30)
#define FAILED_BY_MISMATCH (UINT64_C(1) << 31)

static call_record private_log[CALL_LOG_RECORDS];
call_record *own_call_log = private_log;
atomic_uint call_log_next;

void call_log_move(void *shared)
{
    own_call_log = shared ? shared : private_log;
}

log_entry log_entry_of(signature call, uint64_t arithmetic)
{
    uint64_t what = (uint64_t)call.collective << 24 | call.root;
    return (log_entry){
        hash_word(hash_word(call.counts_hash + 1, call.bytes), arithmetic << 30 | what),
        {call.bytes, what,
         call.counts_hash >> 48 << 48 | (uint64_t)(call.type << 8 | call.op) << 32}};
}

void call_log_end(call_history *history, uint32_t last_number)
{
    log_entry end = log_entry_of((signature){.collective = NO_MORE_CALLS}, 0);
    if (!history->ended)
        call_log_add(history, &end, last_number + 1);
    history->ended = true;
}

typedef struct snapshot {
    uint64_t serial; /* a huge number if the record is of another team */
    uint64_t words[3];
} snapshot;

static snapshot read_record(const call_record *record, uint64_t identity)
{
    snapshot seen = {atomic_load_explicit(&record->words[3], memory_order_relaxed)};
    for (int i = 0; i < 3; i++)
        seen.serial ^= seen.words[i] =
            atomic_load_explicit(&record->words[i], memory_order_relaxed);
    seen.serial -= identity;
    return seen;
}

void call_log_fail(call_history *history, uint64_t serial, coll_status status)
{
    uint64_t flags = FAILED | (status == COLL_ERROR_MISMATCH ? FAILED_BY_MISMATCH : 0);
    bool found = false;
    for (call_record *record = own_call_log; record < own_call_log + CALL_LOG_RECORDS; record++) {
        snapshot seen = read_record(record, history->identity);
        if (seen.serial >= serial && seen.serial <= history->calls)
            call_record_write(record, history->identity + seen.serial, seen.words[0],
                              seen.words[1] | flags, seen.words[2]);
        found |= seen.serial == serial;
    }
    /* The call is not in the log, so write a record that has only the failure, and no digest. */
    if (!found)
        call_record_write(call_log_take_record(), history->identity + serial, 0, flags, 0);
}

static void unpack(snapshot seen, logged_call *found)
{
    const uint64_t *words = seen.words;
    found->signature = (signature){.bytes = words[0],
                                   .counts_hash = words[2] >> 48 << 48,
                                   .collective = words[1] >> 24 & 0x3f,
                                   .root = words[1] & 0xffffff,
                                   .type = words[2] >> 40 & 0xff,
                                   .op = words[2] >> 32 & 0xff};
    found->serial = seen.serial;
    found->digest = (uint32_t)(words[1] >> 32);
    found->number = (uint32_t)words[2];
    found->failure = words[1] & FAILED_BY_MISMATCH ? COLL_ERROR_MISMATCH
                     : words[1] & FAILED           ? COLL_ERROR_PEER
                                                   : COLL_OK;
}

bool call_log_find(const call_record *log, uint64_t identity, uint64_t serial, logged_call *found)
{
    for (int i = 0; i < CALL_LOG_RECORDS; i++) {
        snapshot seen = read_record(&log[i], identity);
        if (seen.serial == serial) {
            unpack(seen, found);
            return true;
        }
    }
    return false;
}

log_excerpt call_log_excerpt(const call_record *log, uint64_t identity, uint64_t last_serial)
{
    snapshot latest[EXCERPT_CALLS + 1];
    size_t count = 0;
    for (int i = 0; i < CALL_LOG_RECORDS; i++) {
        snapshot seen = read_record(&log[i], identity);
        if (seen.serial > last_serial)
            continue;
        size_t place = count;
        for (; place > 0 && latest[place - 1].serial < seen.serial; place--)
            latest[place] = latest[place - 1];
        latest[place] = seen;
        count = smaller(count + 1, EXCERPT_CALLS);
    }
    log_excerpt found;
    memset(&found, 0, sizeof found); /* its padding may go over the network */
    for (; found.count < count; found.count++)
        unpack(latest[found.count], &found.calls[found.count]);
    return found;
}
