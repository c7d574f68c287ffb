#include "runtime/profile/recording/observation.h"

#include "runtime/profile/recording/call_sites.h"

static _Thread_local observation *current;
static _Thread_local bool is_in_wait;

observation *observation_current(void)
{
    return current;
}

bool observation_is_open(void)
{
    return current || is_in_wait;
}

void observation_refuse(const char *reason)
{
    if (current)
        current->refusal = reason;
}

/* Whether all of the team's ranks are sure to make this call, so that its arrivals can be noted. A
 * program may get away with skipping a call without data, or one that the host serves. */
static bool is_made_by_all(const observation *seen)
{
    collective kind = seen->kind.collective;
    return seen->team && seen->team->size > 1 && !seen->team->failure &&
           !seen->team->lets_ranks_skip && !seen->team->job->policy->disabled[kind] &&
           !collective_does_nothing(kind, seen->kind.max_bytes);
}

static void take_turn(observation *seen, turn whose)
{
    comparison_begin_interval(&seen->note->boundary, seen->kind, (uintptr_t)seen, whose,
                              seen->entered);
    seen->is_rivals_turn = whose.is_rivals && !comparison_keeps(seen->team, seen->kind.collective);
}

static void enter(observation *seen, bool is_noted)
{
    coll_team *team = seen->team;
    current = seen;
    seen->receipt.blocks = seen->blocks;
    is_noted = is_noted && arrivals_prepare(team);
    bool is_compared = is_noted && team->job->settings->compare && seen->kind.form != PERSISTENT;
    turn whose = is_compared ? comparison_turn(team) : (turn){0};
    if (team)
        team->profile.served_by = NULL;
    ledger_lock();
    ledger.latest = seen->kind;
    ledger.in_call_since = seen->entered = clock_now();
    if (is_noted)
        seen->note = arrivals_note(team, seen->kind, seen->is_root, seen->entered, &seen->receipt);
    if (is_compared)
        take_turn(seen, whose);
    ledger_unlock();
}

void observation_begin(observation *seen)
{
    enter(seen, seen->kind.form != PERSISTENT && is_made_by_all(seen));
}

void observation_begin_start(observation *seen, receipt *kept)
{
    seen->kind = kept->row->key.kind;
    seen->receipt.row = kept->row;
    seen->copy = kept;
    enter(seen, is_made_by_all(seen));
}

static const served_by *server_of(const observation *seen)
{
    /* Cache the last lookup, as most calls that the host gets have the same reason as the one
     * before. */
    static _Thread_local struct {
        const char *refusal;
        const served_by *server;
        nanoseconds job;
    } last;
    if (!seen->refusal)
        return seen->team ? seen->team->profile.served_by : NULL;
    if (last.refusal != seen->refusal || last.job != ledger.opened_at)
        last = (__typeof__(last)){seen->refusal, served_by_for("host", seen->refusal),
                                  ledger.opened_at};
    return last.server;
}

/* Adds the call to its row. Returns the time to charge the call's site with, or 0. */
static nanoseconds count(observation *seen, ledger_row *row, bool is_a_call, nanoseconds now)
{
    if (seen->note) {
        seen->note->row = row;
        comparison_count_call(seen->team, seen->kind);
        if (seen->kind.form == BLOCKING)
            seen->note->blocked =
                (blocked_time){seen->entered, now, now - seen->entered, now - seen->entered};
        if (!row->totals.rank_calls)
            comparison_discount(&seen->note->boundary);
    }
    call_totals_add(&row->totals,
                    &(call_totals){is_a_call && seen->leads, is_a_call,
                                   .blocks = is_a_call ? seen->blocks : (block_sizes){0}});
    ledger_add_time(row, now - seen->entered);
    return call_sites_take_due(row);
}

void observation_end(observation *seen, bool succeeded)
{
    nanoseconds now = clock_now(), due = 0;
    ledger_row *row = seen->receipt.row;
    bool is_a_call = row || seen->kind.form != PERSISTENT;
    const served_by *server = row ? row->key.served_by : server_of(seen);
    ledger_lock();
    ledger.in_call_since = 0;
    if (seen->note && !(succeeded && server)) {
        arrivals_withdraw(seen->team);
        seen->note = NULL;
        seen->receipt.batch = NULL;
    }
    if (server && (succeeded || seen->is_with_host)) {
        seen->receipt.row = row = row ? row : ledger_row_for(seen->kind, server);
        due = count(seen, row, is_a_call, now);
    }
    ledger_unlock();
    if (seen->copy)
        *seen->copy = seen->receipt;
    if (due)
        call_sites_sample(row, due);
    current = NULL;
}

void observed_wait_add(observed_wait *wait, const receipt *listed)
{
    /* If a wait lists more requests than fit, the last ones get all of its time. */
    if (listed->row)
        wait->receipts[(size_t)wait->count++ % LENGTH(wait->receipts)] = *listed;
}

static const receipt *last_listed(const observed_wait *wait)
{
    return &wait->receipts[(size_t)(wait->count - 1) % LENGTH(wait->receipts)];
}

bool observed_wait_begin(observed_wait *wait)
{
    if (!wait->count || observation_is_open())
        return false;
    is_in_wait = true;
    ledger_lock();
    ledger.latest = last_listed(wait)->row->key.kind;
    ledger.in_call_since = wait->entered = clock_now();
    ledger_unlock();
    return true;
}

void observed_wait_end(const observed_wait *wait)
{
    nanoseconds now = clock_now(), time = now - wait->entered;
    int parts = fewer(wait->count, LENGTH(wait->receipts));
    ledger_lock();
    ledger.in_call_since = 0;
    for (int i = 0; i < parts; i++) {
        ledger_add_time(wait->receipts[i].row, time / parts);
        call_note *note = arrivals_find(&wait->receipts[i]);
        if (!note)
            continue;
        blocked_time *blocked = &note->blocked;
        *blocked = (blocked_time){blocked->until ? blocked->from : wait->entered, now,
                                  blocked->total + time, blocked->own_part + time / parts};
    }
    ledger_unlock();
    is_in_wait = false;
}
