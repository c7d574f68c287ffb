#include "runtime/profile/recording/ledger.h"

#include <stdio.h>

enum { MOST_DESCRIPTIONS = 256, MOST_ROWS = 16384 };

ledger_state ledger = {PTHREAD_MUTEX_INITIALIZER, RECORD_TABLE(ledger_row, MOST_ROWS)};
static record_table descriptions = {sizeof(team_description), sizeof(team_description),
                                    MOST_DESCRIPTIONS};
static _Thread_local nanoseconds thread_time;

const team_description team_inside_file_call = {"inside MPI-IO"};

call_kind call_kind_of(const team_description *team, collective kind, form how, block_sizes blocks)
{
    size_t bytes = collective_hides_sizes(kind) ? 0
                   : collective_is_irregular(kind)
                       ? divide_up(blocks.bytes, (size_t)more(team->ranks, 1))
                       : blocks.bytes;
    return (call_kind){team, power_of_two_from(bytes), kind, how};
}

void call_totals_add(call_totals *sum, const call_totals *more)
{
    sum->calls += more->calls;
    sum->rank_calls += more->rank_calls;
    sum->compared_calls += more->compared_calls;
    sum->time += more->time;
    sum->waiting += more->waiting;
    sum->blocks.count += more->blocks.count;
    sum->blocks.bytes += more->blocks.bytes;
    sum->blocks.longest = larger(sum->blocks.longest, more->blocks.longest);
}

const team_description *ledger_describe(const char *name, int ranks, int nodes)
{
    static const team_description others = {"others"};
    team_description wanted = {.ranks = ranks, .nodes = nodes};
    snprintf(wanted.name, sizeof wanted.name, "%s", name);
    ledger_lock();
    const team_description *found = record_table_find_or_add(&descriptions, &wanted);
    ledger_unlock();
    return found ? found : &others;
}

const team_description *ledger_describe_team(coll_team *team)
{
    if (!team->profile.description)
        team->profile.description =
            ledger_describe(team->name, team->size, team->transport.layout->nodes.count);
    return team->profile.description;
}

ledger_row *ledger_row_for(call_kind kind, const served_by *server)
{
    static ledger_row unlisted;
    __typeof__(unlisted.key) key = {kind, server};
    ledger_row *row = record_table_find_or_add(&ledger.rows, &key);
    if (!row)
        unlisted.key = key;
    return row ? row : &unlisted;
}

void ledger_add_time(ledger_row *row, nanoseconds time)
{
    if (is_inside_file_call(row->key.kind))
        return;
    row->totals.time += time;
    row->unsampled += time;
    ledger.inside += time;
    thread_time += time;
}

nanoseconds ledger_thread_time(void)
{
    return thread_time;
}

void ledger_open(void)
{
    ledger.opened_at = clock_now();
    ledger.inside = ledger.in_collective_io = ledger.in_call_since = 0;
}

void ledger_close(void)
{
    record_table_clear(&ledger.rows);
    record_table_clear(&descriptions);
}
