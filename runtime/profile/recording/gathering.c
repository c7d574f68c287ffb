#include "runtime/profile/recording/gathering.h"

#include "runtime/calls/calls.h"
#include "support/record_table.h"

#include <stdlib.h>

coll_status take_largest(coll_team *team, int64_t *values, size_t count)
{
    return operation_run_internal(
        team,
        &(operation){ALLREDUCE, .in_place = true, .output = values, .bytes = count * sizeof *values,
                     .reduction = reduction_predefined(COLL_INT64, COLL_MAX)});
}

bool record_list_open(record_list *list, const record_kind *kind, size_t capacity)
{
    *list = (record_list){kind, pages_take(capacity * kind->bytes), .capacity = capacity};
    return list->records;
}

void record_list_close(record_list *list)
{
    if (list->records)
        pages_give_back(list->records, list->capacity * list->kind->bytes);
    *list = (record_list){0};
}

static char *record_at(const record_list *list, size_t index)
{
    return (char *)list->records + index * list->kind->bytes;
}

void record_list_merge(record_list *list)
{
    qsort(list->records, list->count, list->kind->bytes, list->kind->compare);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept && list->kind->compare(record_at(list, kept - 1), record_at(list, i)) == 0)
            list->kind->add(record_at(list, kept - 1), record_at(list, i));
        else
            memmove(record_at(list, kept++), record_at(list, i), list->kind->bytes);
    list->count = kept;
}

static bool make_room(record_list *list, size_t capacity)
{
    record_list grown;
    if (capacity <= list->capacity)
        return true;
    if (!record_list_open(&grown, list->kind, capacity))
        return false;
    memcpy(grown.records, list->records, (grown.count = list->count) * list->kind->bytes);
    record_list_close(list);
    *list = grown;
    return true;
}

/* Sends the lists up one level of a binomial tree. `blocks` has two extents for each rank, which
 * are all empty before and after. */
static coll_status pass_up(coll_team *team, record_list *list, int distance, uint64_t *counts,
                           extent *blocks)
{
    uint64_t own = list->count;
    coll_status status = operation_run_internal(
        team, &(operation){ALLGATHER, .input = &own, .output = counts, .bytes = sizeof own});
    if (status != COLL_OK)
        return status;
    int place = team->rank % (2 * distance), child = team->rank + distance;
    size_t coming = place == 0 && child < team->size ? counts[child] : 0;
    if (!make_room(list, list->count + coming + 1))
        return fail_for_memory();
    extent *sent = &blocks[place == distance ? team->rank - distance : team->rank],
           *received = &blocks[team->size + (coming ? child : team->rank)];
    sent->bytes = place == distance ? list->count * list->kind->bytes : 0;
    received->bytes = coming * list->kind->bytes;
    status = operation_run_internal(team, &(operation){ALLTOALLV, .input = list->records,
                                                       .output = record_at(list, list->count),
                                                       .input_blocks = blocks,
                                                       .output_blocks = blocks + team->size});
    sent->bytes = received->bytes = 0;
    list->count += status == COLL_OK ? coming : 0;
    record_list_merge(list);
    return status;
}

/* The lists are merged at each level of the tree, so that rank 0 never holds every rank's copy of a
 * row. */
coll_status record_list_gather(coll_team *team, record_list *list)
{
    size_t ranks = (size_t)team->size, bytes = ranks * (sizeof(uint64_t) + 2 * sizeof(extent));
    uint64_t *counts = pages_take(bytes);
    coll_status status = counts ? COLL_OK : fail_for_memory();
    record_list_merge(list);
    for (int distance = 1; status == COLL_OK && distance < team->size; distance *= 2)
        status = pass_up(team, list, distance, counts, (extent *)(counts + ranks));
    pages_give_back(counts, bytes);
    return status;
}
