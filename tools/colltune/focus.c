/* --from: the calls that a program's report shows to matter. */
#include "runtime/report/report.h"
#include "tools/colltune/colltune.h"

#include <math.h>
#include <stdlib.h>

/* A row is tuned only if it has this share of the time that an algorithm can change. */
#define LEAST_SHARE 0.01

static double tunable_seconds(const report_row *row, collective *kind)
{
    bool is_tuned =
        collective_parse(row->call.collective, kind) == COLL_OK && !collective_runs_on_graph(*kind);
    return is_tuned ? fmax(0, row->seconds - fmax(row->waiting, 0)) : 0;
}

/* A rule is to hold for the row's whole class of sizes, so both its ends are raced. */
static focus_row focus_row_of(const report_row *row, collective kind, double seconds)
{
    size_t longest = (size_t)row->call.max_bytes;
    while (!course_is_modest(BCAST, longest, 1))
        longest /= 2;
    size_t shortest = collective_hides_sizes(kind) && row->bytes > 0
                          ? smaller((size_t)row->bytes, longest)
                          : divide_up(longest, 2);
    return (focus_row){kind, shortest, longest, row->call.nodes, row->call.ranks, seconds};
}

coll_status focus_read(const char *path, unsigned collectives, focus *found)
{
    report read;
    coll_status status = report_read(path, &read);
    if (status != COLL_OK)
        return status;
    collective kind;
    double total = 0;
    for (size_t i = 0; i < read.row_count; i++)
        total += tunable_seconds(&read.rows[i], &kind);
    for (size_t i = 0; i < read.row_count && found->count < MOST_FOCUS_ROWS; i++) {
        double seconds = tunable_seconds(&read.rows[i], &kind);
        if (seconds > 0 && seconds >= LEAST_SHARE * total && collectives & 1U << kind)
            found->rows[found->count++] = focus_row_of(&read.rows[i], kind, seconds);
    }
    report_free(&read);
    return found->count
               ? COLL_OK
               : fail(COLL_ERROR_ARGUMENT, "%s has no timed call that colltune tunes", path);
}

static void add_size(size_list *list, size_t bytes)
{
    int place = 0;
    while (place < list->count && list->sizes[place] < bytes)
        place++;
    if (!bytes || (place < list->count && list->sizes[place] == bytes))
        return;
    for (int i = list->count++; i > place; i--)
        list->sizes[i] = list->sizes[i - 1];
    list->sizes[place] = bytes;
}

void focus_apply(tuner *self)
{
    _Static_assert(2 * MOST_FOCUS_ROWS <= MOST_SIZES, "each row adds two sizes");
    const focus *rows = &self->focus;
    if (rows->count)
        self->wanted.collectives = 0;
    for (const focus_row *row = rows->rows; row < rows->rows + rows->count; row++) {
        self->wanted.collectives |= 1U << row->kind;
        add_size(&self->sizes[row->kind], row->shortest);
        add_size(&self->sizes[row->kind], row->longest);
    }
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        if (!self->sizes[kind].count || self->wanted.has_sizes)
            self->sizes[kind] = self->wanted.sizes;
}

/* The scope whose rules would apply to the row's team. If there is none, the whole job stands
 * in. */
static const scope *scope_of(const focus_row *row, const scope *scopes, int count)
{
    size_t nodes = (size_t)more(row->nodes, 1),
           width = divide_up((size_t)more(row->ranks, 0), nodes);
    for (const scope *part = scopes; row->nodes > 0 && part < scopes + count; part++)
        if (nodes >= part->bounds.least[BY_NODES] && nodes <= part->bounds.most[BY_NODES] &&
            width >= part->bounds.least[BY_RANKS_PER_NODE] &&
            width <= part->bounds.most[BY_RANKS_PER_NODE])
            return part;
    return scopes;
}

double focus_weight(const focus *rows, const scope *scopes, int count, const scope *part,
                    collective kind)
{
    double seconds = 0;
    for (const focus_row *row = rows->rows; row < rows->rows + rows->count; row++)
        if (row->kind == kind && scope_of(row, scopes, count) == part)
            seconds += row->seconds;
    /* The square root evens the weights out, since a race needs some time however little is at
     * stake. */
    return sqrt(seconds);
}
