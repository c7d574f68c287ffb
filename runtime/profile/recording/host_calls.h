/* This process's time in MPI calls that are no collectives. MPI-IO gets a row for each function,
 * and all other calls a sum for each group. mpi/calls/observed_host_calls.c brackets each call with
 * a begin and an end, on any thread, and summary.c reads the totals. No time is counted twice: a
 * call inside another timed call, or inside a collective, belongs to the outer one. */
#ifndef RUNTIME_PROFILE_RECORDING_HOST_CALLS_H
#define RUNTIME_PROFILE_RECORDING_HOST_CALLS_H

#include "runtime/profile/recording/ledger.h"
#include "runtime/report/terms.h"

typedef struct host_call {
    bool is_timed;     /* false inside another call */
    nanoseconds start; /* on a clock that stands still while the thread is in collectives */
} host_call;

/* These two take no lock. Time that is charged to collectives in between, as in a wait for a
 * nonblocking one, is left out of the group's sum. */
host_call host_call_begin(void);
void host_call_end(host_call call, other_group group);
nanoseconds host_calls_time(other_group group);

typedef enum file_access {
    FILE_INDEPENDENT,
    FILE_COLLECTIVE,
    FILE_SPLIT_END,  /* adds its time to the row of the call that began it */
    FILE_NONBLOCKING /* the data moves later, so the row's time gives no rate */
} file_access;

/* The totals of one MPI-IO function. It holds no address, so it can pass between ranks. */
typedef struct file_row {
    char function[40];
    uint64_t calls, bytes;
    nanoseconds time;
    nanoseconds longest; /* the most that one rank has of `time`; set in copies only */
    bool is_nonblocking;
} file_row;

typedef struct file_call {
    file_row *row; /* NULL if the call is not timed */
    file_access access;
    nanoseconds start;
} file_call;

/* These two take the ledger's lock. */
file_call file_call_begin(const char *function, file_access access);
void file_call_end(file_call call, uint64_t bytes);
/* Whether this thread is in a timed MPI-IO call. */
bool file_call_is_open(void);

enum { MOST_FILE_ROWS = 48 };

typedef struct open_file_call {
    const char *function; /* NULL if no thread is in an MPI-IO call */
    nanoseconds time;
} open_file_call;

/* Copies the rows and returns their number. The call that began last is included up to `now` if it
 * has not returned, and is then described in *open. The caller holds the ledger's lock. */
size_t file_rows_copy(file_row copies[MOST_FILE_ROWS], nanoseconds now, open_file_call *open);

void host_calls_close(void);

#endif
