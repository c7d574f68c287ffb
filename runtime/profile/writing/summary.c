#include "runtime/profile/writing/summary.h"

#include "runtime/measuring/findings.h"

static int by_kind(const void *left, const void *right)
{
    const kind_record *a = left, *b = right;
    int by_name = strcmp(collective_names[a->collective], collective_names[b->collective]);
    if (by_name || a->max_bytes == b->max_bytes)
        return by_name ? by_name : memcmp(a, b, sizeof *a);
    return a->max_bytes < b->max_bytes ? -1 : 1;
}

static int by_kind_and_server(const void *left, const void *right)
{
    const row_record *a = left, *b = right;
    int order = by_kind(&a->kind, &b->kind);
    return order ? order : memcmp(&a->served_by, &b->served_by, sizeof a->served_by);
}

static int by_rank(const void *left, const void *right)
{
    return (int)(((const rank_record *)left)->rank - ((const rank_record *)right)->rank);
}

static int by_scope(const void *left, const void *right)
{
    const finding_scope *a = left, *b = right;
    if (a->collective != b->collective || a->max_bytes == b->max_bytes)
        return a->collective != b->collective ? (int)a->collective - (int)b->collective
                                              : memcmp(a, b, sizeof *a);
    return a->max_bytes < b->max_bytes ? -1 : 1;
}

static int by_function(const void *left, const void *right)
{
    return strcmp(((const file_row *)left)->function, ((const file_row *)right)->function);
}

static void add_file_rows(void *sum, const void *more)
{
    file_row *to = sum;
    const file_row *from = more;
    to->calls += from->calls;
    to->bytes += from->bytes;
    to->time += from->time;
    to->longest = later(to->longest, from->longest);
}

static void add_calls(void *sum, const void *more)
{
    row_record *to = sum;
    const row_record *from = more;
    call_totals_add(&to->totals, &from->totals);
    for (int i = 0; i < SITES_A_ROW && from->sites[i].time; i++)
        call_sites_add(to->sites, &from->sites[i]);
}

static void add_savings(void *sum, const void *more)
{
    saving_add(&((saving_record *)sum)->saving, &((const saving_record *)more)->saving);
}

static void keep_highest_stake(void *kept, const void *other)
{
    if (((const tuned_rule *)other)->stake > ((tuned_rule *)kept)->stake)
        *(tuned_rule *)kept = *(const tuned_rule *)other;
}

static const record_kind row_records = {sizeof(row_record), by_kind_and_server, add_calls},
                         saving_records = {sizeof(saving_record), by_kind, add_savings},
                         rank_records = {sizeof(rank_record), by_rank},
                         file_records = {sizeof(file_row), by_function, add_file_rows},
                         rule_records = {sizeof(tuned_rule), by_scope, keep_highest_stake};

static kind_record record_of(call_kind kind)
{
    return (kind_record){kind.collective, kind.form, kind.max_bytes, *kind.team};
}

static bool copy_calls(summary *own, rank_record *rank)
{
    if (!record_list_open(&own->calls, &row_records, ledger.rows.count))
        return false;
    row_record *records = own->calls.records;
    for (size_t i = 0; i < ledger.rows.count; i++) {
        const ledger_row *row = record_table_at(&ledger.rows, i);
        records[own->calls.count++] =
            (row_record){record_of(row->key.kind), *row->key.served_by,
                         is_inside_file_call(row->key.kind) ? (call_totals){0} : row->totals};
        rank->waiting += row->totals.waiting;
    }
    return true;
}

static bool copy_host_calls(summary *own, rank_record *rank, nanoseconds now)
{
    if (!record_list_open(&own->files, &file_records, MOST_FILE_ROWS))
        return false;
    own->files.count = file_rows_copy(own->files.records, now, &own->current_file_call);
    for (other_group group = 0; group < OTHER_GROUPS; group++)
        rank->other[group] = host_calls_time(group);
    return true;
}

static bool copy_savings(summary *own)
{
    if (!record_list_open(&own->savings, &saving_records, comparison_count()))
        return false;
    for (saving_record *records = own->savings.records; own->savings.count < comparison_count();) {
        call_kind kind;
        saving estimate = comparison_estimate(own->savings.count, &kind);
        records[own->savings.count++] = (saving_record){record_of(kind), estimate};
    }
    return true;
}

static bool copy_rules(summary *own)
{
    size_t count = findings_copy_rules(NULL, 0);
    if (!record_list_open(&own->rules, &rule_records, count))
        return false;
    findings_copy_rules(own->rules.records, own->rules.count = count);
    return true;
}

/* Copies all but the call sites. The caller holds the ledger's lock. */
static bool copy_ledger(summary *own, const coll_team *world, nanoseconds now)
{
    if (!record_list_open(&own->ranks, &rank_records, 1) ||
        !(own->blame = pages_take(own->job_size * sizeof *own->blame)))
        return false;
    memcpy(own->blame, lateness_blame(), own->job_size * sizeof *own->blame);
    const traffic_counts *traffic = world->transport.traffic;
    rank_record *rank = own->ranks.records;
    own->ranks.count = 1;
    *rank = (rank_record){world->rank,      now - ledger.opened_at, ledger.inside,      0,
                          lateness_tally(), traffic->messages_sent, traffic->bytes_sent};
    if (ledger.in_call_since && !is_inside_file_call(ledger.latest)) {
        own->current_call = record_of(ledger.latest);
        rank->inside += own->in_current_call = later(1, now - ledger.in_call_since);
    }
    return copy_calls(own, rank) && copy_host_calls(own, rank, now) && copy_savings(own) &&
           copy_rules(own);
}

/* Adds the call sites to the copied rows. The lock can be released between samples, because rows
 * and samples never move and are never removed. */
static void add_sites(summary *own)
{
    row_record *records = own->calls.records;
    for (size_t i = 0;; i++) {
        ledger_lock();
        const record_table *samples = call_sites_samples();
        site_sample sample =
            i < samples->count ? *(site_sample *)record_table_at(samples, i) : (site_sample){0};
        size_t row =
            ((uintptr_t)sample.key.row - (uintptr_t)ledger.rows.memory) / sizeof(ledger_row);
        ledger_unlock();
        if (!sample.key.row)
            return;
        call_site site = call_site_of(&sample);
        if (row < own->calls.count && site.frames->file[0])
            call_sites_add(records[row].sites, &site);
    }
}

coll_status summary_take(summary *own, const coll_team *world, nanoseconds now)
{
    *own = (summary){.job_size = (size_t)world->size};
    ledger_lock();
    bool is_copied = copy_ledger(own, world, now);
    ledger_unlock();
    if (!is_copied)
        return fail_for_memory();
    add_sites(own);
    record_list_merge(&own->calls);
    record_list_merge(&own->savings);
    return COLL_OK;
}

coll_status summary_gather(summary *own, coll_team *world)
{
    coll_status status = take_largest(world, own->blame, own->job_size);
    if (status == COLL_OK)
        status = record_list_gather(world, &own->calls);
    if (status == COLL_OK)
        status = record_list_gather(world, &own->ranks);
    if (status == COLL_OK && world->job->policy->has_host)
        status = record_list_gather(world, &own->files);
    if (status == COLL_OK && world->job->settings->compare)
        status = record_list_gather(world, &own->savings);
    if (status == COLL_OK && world->job->settings->tune)
        status = record_list_gather(world, &own->rules);
    return status;
}

void summary_close(summary *own)
{
    record_list_close(&own->calls);
    record_list_close(&own->savings);
    record_list_close(&own->ranks);
    record_list_close(&own->rules);
    record_list_close(&own->files);
    pages_give_back(own->blame, own->job_size * sizeof *own->blame);
}
