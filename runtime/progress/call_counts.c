#include "runtime/progress/call_counts.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    pthread_mutex_t lock;
    report_row *first;
    size_t count;
} counted = {.lock = PTHREAD_MUTEX_INITIALIZER};

report_row *report_row_for(const char *name, size_t bytes, const char *algorithm_text,
                           const char *why)
{
    report_row wanted;
    memset(&wanted, 0, sizeof wanted);
    snprintf(wanted.key.collective, sizeof wanted.key.collective, "%s", name);
    snprintf(wanted.key.algorithm, sizeof wanted.key.algorithm, "%s", algorithm_text);
    snprintf(wanted.key.why, sizeof wanted.key.why, "%s", why);
    wanted.key.max_bytes = bytes <= 1 ? bytes : UINT64_C(2) << (63 - __builtin_clzll(bytes - 1));

    pthread_mutex_lock(&counted.lock);
    report_row *row = counted.first;
    while (row && memcmp(&row->key, &wanted.key, sizeof wanted.key) != 0)
        row = row->next;
    if (!row && (row = malloc(sizeof *row))) {
        memcpy(row, &wanted, sizeof wanted);
        row->next = counted.first;
        counted.first = row;
        counted.count++;
    }
    pthread_mutex_unlock(&counted.lock);
    /* Ranks compare the times of all calls that have a row, so each needs one, printed or not. */
    static report_row unlisted;
    return row ? row : &unlisted;
}

void report_count(report_row *row, double seconds, bool leads)
{
    row->calls += leads;
    row->rank_calls++;
    row->nanoseconds += (uint64_t)(seconds * 1e9);
}

const report_row *report_own_rows(size_t *count)
{
    *count = counted.count;
    return counted.first;
}

void report_clear(void)
{
    for (report_row *row; (row = counted.first); free(row))
        counted.first = row->next;
    counted.count = 0;
}
