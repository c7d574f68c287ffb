#include "runtime/profile/recording/host_calls.h"

#include "runtime/profile/recording/observation.h"

#include <stdatomic.h>
#include <stdio.h>

static _Thread_local enum { IN_NO_CALL, IN_FILE_CALL, IN_OTHER_CALL } thread_state;
static _Atomic(nanoseconds) group_times[OTHER_GROUPS];

/* The ledger's lock guards this. */
static struct {
    file_row rows[MOST_FILE_ROWS];
    size_t count;
    file_call latest; /* the call that began last; its row is NULL once it has returned */
} files;

static bool is_nested(void)
{
    return thread_state != IN_NO_CALL || observation_is_open();
}

static nanoseconds clock_outside_collectives(void)
{
    return clock_now() - ledger_thread_time();
}

host_call host_call_begin(void)
{
    if (is_nested())
        return (host_call){0};
    thread_state = IN_OTHER_CALL;
    return (host_call){true, clock_outside_collectives()};
}

void host_call_end(host_call call, other_group group)
{
    if (!call.is_timed)
        return;
    atomic_fetch_add_explicit(&group_times[group], clock_outside_collectives() - call.start,
                              memory_order_relaxed);
    thread_state = IN_NO_CALL;
}

nanoseconds host_calls_time(other_group group)
{
    return atomic_load_explicit(&group_times[group], memory_order_relaxed);
}

/* Returns NULL if the function has no row and the table is full. */
static file_row *row_for(const char *function, file_access access)
{
    for (file_row *row = files.rows; row < files.rows + files.count; row++)
        if (strcmp(row->function, function) == 0)
            return row;
    if (files.count == MOST_FILE_ROWS)
        return NULL;
    file_row *added = &files.rows[files.count++];
    snprintf(added->function, sizeof added->function, "%s", function);
    added->is_nonblocking = access == FILE_NONBLOCKING;
    return added;
}

file_call file_call_begin(const char *function, file_access access)
{
    if (is_nested())
        return (file_call){0};
    ledger_lock();
    file_call call = files.latest = (file_call){row_for(function, access), access, clock_now()};
    if (call.row) {
        call.row->calls += access != FILE_SPLIT_END;
        thread_state = IN_FILE_CALL;
    }
    ledger_unlock();
    return call;
}

void file_call_end(file_call call, uint64_t bytes)
{
    if (!call.row)
        return;
    nanoseconds time = clock_now() - call.start;
    ledger_lock();
    call.row->bytes += bytes;
    call.row->time += time;
    if (call.access == FILE_COLLECTIVE || call.access == FILE_SPLIT_END)
        ledger.in_collective_io += time;
    if (files.latest.start == call.start)
        files.latest.row = NULL;
    ledger_unlock();
    thread_state = IN_NO_CALL;
}

bool file_call_is_open(void)
{
    return thread_state == IN_FILE_CALL;
}

size_t file_rows_copy(file_row copies[MOST_FILE_ROWS], nanoseconds now, open_file_call *open)
{
    *open = (open_file_call){0};
    for (size_t i = 0; i < files.count; i++) {
        copies[i] = files.rows[i];
        if (files.latest.row == &files.rows[i]) {
            *open = (open_file_call){files.rows[i].function, later(0, now - files.latest.start)};
            copies[i].time += open->time;
        }
        copies[i].longest = copies[i].time;
    }
    return files.count;
}

void host_calls_close(void)
{
    for (other_group group = 0; group < OTHER_GROUPS; group++)
        group_times[group] = 0;
    memset(&files, 0, sizeof files);
}
