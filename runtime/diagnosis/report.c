/* Gathering the ranks' counts at rank 0. */
#include "runtime/diagnosis/report.h"

#include "runtime/diagnosis/report_print.h"
#include "runtime/progress/calls.h"

#include <stdio.h>
#include <stdlib.h>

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
    const traffic_counts *own = world->transport.traffic;
    whole->traffic.messages_sent = own->messages_sent;
    whole->traffic.bytes_sent = own->bytes_sent;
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
    whole->its_locality = team_locality(world, last.rank);
    operation tell = {.collective = BCAST,
                      .root = last.rank,
                      .output = &whole->its_tally,
                      .bytes = sizeof whole->its_tally};
    return status == COLL_OK ? operation_run_internal(world, &tell) : status;
}

coll_status report_write(coll_team *world)
{
    report whole = {.ranks = world->size,
                    .nodes = world->transport.layout->nodes.count,
                    .transport = world->transport.shim->name};
    size_t count;
    const report_row *own = report_own_rows(&count);
    report_row *rows = malloc((count + 1) * sizeof *rows);
    if (!rows)
        return fail_for_memory();
    for (const report_row *row = own; row; row = row->next)
        memcpy(&rows[whole.row_count++], row, sizeof *row);
    whole.row_count = merge(rows, whole.row_count);
    coll_status status = add_up_ranks(world, &whole);
    if (status == COLL_OK)
        status = gather_rows(world, &rows, &whole.row_count);
    whole.rows = rows;
    if (status == COLL_OK && world->rank == 0)
        report_print(&whole, world->job->settings->report);
    free(rows);
    return status;
}
