/* Counting calls, and gathering the counts at rank 0. */
#include "runtime/report.h"

#include "runtime/report_rows.h"
#include "runtime/state.h"

#include <stdio.h>
#include <stdlib.h>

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

void report_host_call(const char *name, size_t bytes, const char *reason, bool leads)
{
    report_row *row = the_job.settings.report ? report_row_for(name, bytes, "host", reason) : NULL;
    if (row)
        report_count(row, 0, leads);
}

void report_clear(void)
{
    for (report_row *row; (row = counted.first); free(row))
        counted.first = row->next;
    counted.count = 0;
}

static int in_reading_order(const void *left, const void *right)
{
    const report_row *a = left, *b = right;
    int by_name = strcmp(a->key.collective, b->key.collective);
    if (by_name || a->key.max_bytes == b->key.max_bytes)
        return by_name ? by_name : memcmp(&a->key, &b->key, sizeof a->key);
    return a->key.max_bytes < b->key.max_bytes ? -1 : 1;
}

static size_t merge(report_row *rows, size_t count)
{
    qsort(rows, count, sizeof *rows, in_reading_order);
    size_t kept = 0;
    for (const report_row *row = rows; row < rows + count; row++) {
        if (kept && in_reading_order(&rows[kept - 1], row) == 0) {
            rows[kept - 1].calls += row->calls;
            rows[kept - 1].rank_calls += row->rank_calls;
            rows[kept - 1].nanoseconds += row->nanoseconds;
            rows[kept - 1].compared_calls += row->compared_calls;
            rows[kept - 1].waiting_nanoseconds += row->waiting_nanoseconds;
        } else if (row->rank_calls) {
            memmove(&rows[kept++], row, sizeof *row);
        }
    }
    return kept;
}

/* Up a binomial tree, merging on the way, so that no rank holds a row for each rank. */
static coll_status gather_rows(coll_team *world, report_row **rows, size_t *count)
{
    extent *none = calloc(3 * (size_t)world->size, sizeof *none), *sent = none + world->size,
           *received = sent + world->size;
    uint64_t *counts = malloc((size_t)world->size * sizeof *counts);
    coll_status status = none && counts ? COLL_OK : fail_for_memory();
    for (int distance = 1; status == COLL_OK && distance < world->size; distance *= 2) {
        uint64_t mine = *count;
        status = operation_run_internal(world, &(operation){.collective = ALLGATHER,
                                                            .input = &mine,
                                                            .output = counts,
                                                            .bytes = sizeof mine});
        int place = world->rank % (2 * distance), child = world->rank + distance;
        size_t coming = status == COLL_OK && place == 0 && child < world->size ? counts[child] : 0;
        report_row *grown = realloc(*rows, (*count + coming + 1) * sizeof **rows);
        if (!grown || status != COLL_OK) {
            *rows = grown ? grown : *rows;
            status = grown ? status : fail_for_memory();
            break;
        }
        *rows = grown;
        memset(sent, 0, 2 * (size_t)world->size * sizeof *sent);
        if (coming)
            received[child].bytes = coming * sizeof **rows;
        if (place == distance)
            sent[world->rank - distance].bytes = *count * sizeof **rows;
        status = operation_run_internal(world, &(operation){.collective = ALLTOALLV,
                                                            .input = grown,
                                                            .output = grown + *count,
                                                            .input_blocks = sent,
                                                            .output_blocks = received});
        *count = merge(grown, *count + coming);
    }
    free(none);
    free(counts);
    return status;
}

static coll_status allreduce(coll_team *world, void *data, size_t bytes, coll_type type, coll_op op)
{
    return operation_run_internal(world, &(operation){.collective = ALLREDUCE,
                                                      .in_place = true,
                                                      .output = data,
                                                      .bytes = bytes,
                                                      .reduction = reduction_predefined(type, op)});
}

static coll_status add_up_ranks(coll_team *world, report *whole)
{
    whole->traffic = job_traffic();
    whole->its_tally = lateness_take_tally();
    struct {
        int64_t times;
        int32_t rank, padding;
    } last = {(int64_t)whole->its_tally.last, world->rank, 0};
    coll_status status =
        allreduce(world, &whole->traffic, sizeof whole->traffic, COLL_UINT64, COLL_SUM);
    if (status == COLL_OK)
        status = allreduce(world, &last, sizeof last, COLL_INT64_PAIR, COLL_MAXLOC);
    whole->most_often_last = last.rank;
    operation tell = {.collective = BCAST,
                      .root = last.rank,
                      .output = &whole->its_tally,
                      .bytes = sizeof whole->its_tally};
    return status == COLL_OK ? operation_run_internal(world, &tell) : status;
}

coll_status report_write(coll_team *world)
{
    report whole = {
        .ranks = world->size, .nodes = world->layout->nodes.count, .transport = the_job.shim->name};
    report_row *rows = malloc((counted.count + 1) * sizeof *rows);
    if (!rows)
        return fail_for_memory();
    for (const report_row *row = counted.first; row; row = row->next)
        memcpy(&rows[whole.row_count++], row, sizeof *row);
    whole.row_count = merge(rows, whole.row_count);
    coll_status status = add_up_ranks(world, &whole);
    if (status == COLL_OK)
        status = gather_rows(world, &rows, &whole.row_count);
    whole.rows = rows;
    if (status == COLL_OK && world->rank == 0)
        report_print(&whole, the_job.settings.report);
    free(rows);
    return status;
}
