#include "runtime/profile/writing/document.h"

#include "runtime/profile/writing/symbols.h"
#include "runtime/report/terms.h"

#include <math.h>

/* A row's call sites are named if it has at least 1/NAMED_PART of the time in collectives. */
enum { NAMED_PART = 200 };
/* A rank is called late if it has cost 1/LATE_PART of the run, and LATE_FACTOR times the usual
 * rank's cost. A delay below LEAST_LATE_TIME is put down to the scheduler. */
enum { LATE_PART = 20, LATE_FACTOR = 2 };
#define LEAST_LATE_TIME (50 * MILLISECOND)

typedef struct source_data {
    const summary *all;
    const coll_team *world;
    bool is_final;
    const rank_record *ranks;
    double rank_count; /* the number of ranks in the summary */
    rank_record sum;
} source_data;

json_t *json_text(const char *text)
{
    json_t *valid = json_string(text);
    if (valid)
        return valid;
    phrase plain = {""};
    for (size_t i = 0; text[i] && i + 1 < sizeof plain.text; i++)
        plain.text[i] = text[i] & 0x80 ? '?' : text[i];
    return json_string(plain.text);
}

static double mean_seconds(const source_data *from, nanoseconds of_all_ranks)
{
    return in_seconds(of_all_ranks) / from->rank_count;
}

static json_t *host_of(const source_data *from, int64_t rank)
{
    return json_text(team_locality(from->world, (int)rank)->hostname);
}

static json_t *kind_json(const kind_record *kind, uint64_t max_bytes)
{
    return json_pack("{ss ss s{so si si} sI}", "collective", collective_names[kind->collective],
                     "form", form_names[kind->form], "communicator", "name",
                     json_text(kind->team.name), "ranks", kind->team.ranks, "nodes",
                     kind->team.nodes, "max_bytes", (json_int_t)max_bytes);
}

static json_t *sites_json(const source_data *from, const row_record *row)
{
    json_t *sites = json_array();
    phrase (*name)(const code_place *) = from->is_final ? code_place_name : code_place_address;
    for (const call_site *site = row->sites; site < row->sites + SITES_A_ROW && site->time; site++)
        json_array_append_new(
            sites,
            json_pack("{so so* sf}", "at", json_text(name(site->frames).text), "called_from",
                      site->frames[1].file[0] ? json_text(name(&site->frames[1]).text) : NULL,
                      "share", (double)site->time / (double)row->totals.time));
    return sites;
}

/* The row's number of calls. A report of rank 0 alone counts all of that rank's calls, also those
 * that another rank counts for the job. */
static uint64_t calls_of(const source_data *from, const row_record *row)
{
    return from->is_final ? row->totals.calls : row->totals.rank_calls;
}

static json_t *row_json(const source_data *from, const row_record *row)
{
    const call_totals *totals = &row->totals;
    json_t *object = kind_json(&row->kind, collective_hides_sizes(row->kind.collective)
                                               ? power_of_two_from(totals->blocks.longest)
                                               : row->kind.max_bytes);
    uint64_t calls = calls_of(from, row);
    double each_rank = (double)calls / (double)totals->rank_calls;
    bool is_compared = totals->compared_calls,
         is_named = totals->time >= from->sum.inside / NAMED_PART;
    json_object_update_new(
        object,
        json_pack("{sI sI sf so* sf so* ss so so*}", "bytes",
                  (json_int_t)(totals->blocks.bytes / larger(totals->blocks.count, 1)), "calls",
                  (json_int_t)calls, "seconds", in_seconds(totals->time) * each_rank,
                  "waiting_seconds",
                  is_compared ? json_real(in_seconds(totals->waiting) * each_rank) : NULL,
                  "run_seconds", mean_seconds(from, totals->time), "run_waiting_seconds",
                  is_compared ? json_real(mean_seconds(from, totals->waiting)) : NULL, "algorithm",
                  row->served_by.algorithm, "why", json_text(row->served_by.why), "sites",
                  is_named ? sites_json(from, row) : NULL));
    return object;
}

static void add_calls(json_t *document, const source_data *from)
{
    json_t *rows = json_array();
    const row_record *records = from->all->calls.records;
    call_totals alone = {0};
    for (const row_record *row = records; row < records + from->all->calls.count; row++)
        if (row->kind.team.ranks == 1)
            call_totals_add(&alone, &row->totals);
        else if (row->totals.rank_calls)
            json_array_append_new(rows, row_json(from, row));
    json_object_set_new(document, "calls", rows);
    if (alone.rank_calls)
        json_object_set_new(document, "one_rank_calls",
                            json_pack("{sI sf}", "calls", (json_int_t)alone.rank_calls,
                                      "run_seconds", mean_seconds(from, alone.time)));
}

static void add_file_calls(json_t *document, const source_data *from)
{
    if (!from->all->files.count)
        return;
    json_t *rows = json_array();
    const file_row *records = from->all->files.records;
    for (const file_row *row = records; row < records + from->all->files.count; row++) {
        bool has_rate = row->bytes && row->longest && !row->is_nonblocking;
        json_array_append_new(
            rows,
            json_pack("{ss sI sI sf sf so*}", "function", row->function, "calls",
                      (json_int_t)row->calls, "bytes", (json_int_t)row->bytes, "run_seconds",
                      mean_seconds(from, row->time), "longest_seconds", in_seconds(row->longest),
                      "bytes_per_second",
                      has_rate ? json_real((double)row->bytes / in_seconds(row->longest)) : NULL));
    }
    json_object_set_new(document, "io", rows);
}

static void add_other_calls(json_t *document, const source_data *from)
{
    json_t *groups = json_object();
    for (other_group group = 0; group < OTHER_GROUPS; group++)
        json_object_set_new(groups, other_group_key(group),
                            json_real(mean_seconds(from, from->sum.other[group])));
    json_object_set_new(document, "other_seconds", groups);
}

/* The rank that has kept others waiting longest, or NULL unless it stands out from at least half of
 * the ranks. */
static json_t *late_rank_json(const source_data *from)
{
    const nanoseconds *blame = from->all->blame;
    size_t size = from->all->job_size, worst = 0, far_behind = 0;
    for (size_t rank = 1; rank < size; rank++)
        worst = blame[rank] > blame[worst] ? rank : worst;
    for (size_t rank = 0; rank < size; rank++)
        far_behind += LATE_FACTOR * blame[rank] <= blame[worst];
    nanoseconds run = from->sum.run / (nanoseconds)from->all->ranks.count;
    if (blame[worst] < later(LEAST_LATE_TIME, run / LATE_PART) || 2 * far_behind < size)
        return NULL;
    return json_pack("{sI so sf}", "rank", (json_int_t)worst, "host", host_of(from, (int64_t)worst),
                     "seconds", in_seconds(blame[worst]));
}

static json_t *most_often_last_json(const source_data *from)
{
    const rank_record *most = from->ranks;
    for (const rank_record *rank = from->ranks; rank < from->ranks + from->all->ranks.count; rank++)
        most = rank->tally.last > most->tally.last ? rank : most;
    if (!most->tally.last || !from->is_final)
        return NULL;
    return json_pack("{sI so sI sI}", "rank", (json_int_t)most->rank, "host",
                     host_of(from, most->rank), "calls", (json_int_t)most->tally.last, "of_calls",
                     (json_int_t)most->tally.compared);
}

/* Each node's ranks and their times. They are written as arrays, which take a third of the room
 * that an object for each rank would. */
static json_t *nodes_json(const source_data *from)
{
    const partition *nodes = &from->world->transport.layout->nodes;
    json_t *list = json_array();
    for (int node = 0; node < nodes->count; node++) {
        json_t *ranks = json_array(), *inside = json_array(), *waiting = json_array(),
               *caused = json_array();
        const int *members = part_members(nodes, node);
        for (const int *rank = members; rank < members + part_size(nodes, node); rank++) {
            json_array_append_new(ranks, json_integer(*rank));
            json_array_append_new(inside, json_real(in_seconds(from->ranks[*rank].inside)));
            json_array_append_new(waiting, json_real(in_seconds(from->ranks[*rank].waiting)));
            json_array_append_new(caused, json_real(in_seconds(from->all->blame[*rank])));
        }
        json_array_append_new(list, json_pack("{so so so so so}", "host", host_of(from, *members),
                                              "ranks", ranks, "collective_seconds", inside,
                                              "waiting_seconds", waiting, "late_seconds", caused));
    }
    return list;
}

static json_t *saving_json(const source_data *from, const saving *estimate)
{
    return json_pack("{sf sf}", "saved_seconds", estimate->seconds / from->rank_count,
                     "uncertainty_seconds", saving_uncertainty(estimate) / from->rank_count);
}

/* The time of the calls that libcoll served in the rival's turns too. */
static json_t *not_compared_json(const source_data *from)
{
    nanoseconds reductions = 0, persistent = 0;
    const row_record *records = from->all->calls.records;
    for (const row_record *row = records; row < records + from->all->calls.count; row++) {
        if (row->kind.team.ranks == 1 || strcmp(row->served_by.algorithm, "host") == 0)
            continue;
        if (row->kind.form == PERSISTENT)
            persistent += row->totals.time;
        else if (comparison_keeps(from->world, row->kind.collective))
            reductions += row->totals.time;
    }
    return json_pack("{sf sf}", "reduction_seconds", mean_seconds(from, reductions),
                     "persistent_seconds", mean_seconds(from, persistent));
}

static json_t *comparison_json(const source_data *from)
{
    const saving_record *records = from->all->savings.records;
    saving total = {0};
    json_t *rows = json_array();
    for (const saving_record *row = records; row < records + from->all->savings.count; row++) {
        saving_add(&total, &row->saving);
        /* The intervals after a kept call get no row. They stay in the total, since time may have
         * moved into them from a compared call. */
        if (!row->saving.compared_intervals || comparison_keeps(from->world, row->kind.collective))
            continue;
        json_t *object = kind_json(&row->kind, row->kind.max_bytes);
        json_object_update_new(object, saving_json(from, &row->saving));
        json_array_append_new(rows, object);
    }
    if (!json_array_size(rows))
        total = (saving){0};
    json_t *object = saving_json(from, &total);
    json_object_update_new(
        object,
        json_pack(
            "{ss sf sf so so}", "against", from->world->job->policy->has_host ? "host" : "builtin",
            "rival_run_seconds",
            fmax(0, mean_seconds(from, from->sum.run) + total.realized_seconds / from->rank_count),
            "compared_share", (double)total.compared_intervals / (double)larger(total.intervals, 1),
            "not_compared", not_compared_json(from), "rows", rows));
    return object;
}

static json_t *unfinished_json(const summary *all)
{
    json_t *call =
        all->in_current_call ? kind_json(&all->current_call, all->current_call.max_bytes) : NULL;
    if (call)
        json_object_set_new(call, "run_seconds", json_real(in_seconds(all->in_current_call)));
    const open_file_call *file = &all->current_file_call;
    return json_pack("{so* so*}", "in_call", call, "in_io",
                     file->function ? json_pack("{ss sf}", "function", file->function,
                                                "run_seconds", in_seconds(file->time))
                                    : NULL);
}

static source_data add_up(const summary *all, const coll_team *world, bool is_final)
{
    source_data from = {all, world, is_final, all->ranks.records, (double)all->ranks.count};
    for (const rank_record *rank = from.ranks; rank < from.ranks + all->ranks.count; rank++) {
        from.sum.run += rank->run;
        from.sum.inside += rank->inside;
        from.sum.waiting += rank->waiting;
        from.sum.messages += rank->messages;
        from.sum.message_bytes += rank->message_bytes;
        for (other_group group = 0; group < OTHER_GROUPS; group++)
            from.sum.other[group] += rank->other[group];
    }
    return from;
}

static json_t *text_if_known(const phrase *fact)
{
    return fact->text[0] ? json_text(fact->text) : NULL;
}

json_t *document_of(const summary *all, const job_identity *job, bool is_final)
{
    const coll_team *world = job->world;
    source_data from = add_up(all, world, is_final);
    json_t *document = json_pack(
        "{si so so* so* so* so* ss sI si si ss sI sI sf sf sf so* so* so* so*}", "format",
        REPORT_FORMAT, "program", json_text(job->program.text), "job",
        text_if_known(&job->batch_job), "user", text_if_known(&job->user), "started",
        text_if_known(&job->started), "mpi", text_if_known(&job->mpi), "libcoll", COLL_VERSION,
        "cores", (json_int_t)world->size * job->cores_per_rank, "ranks", world->size, "nodes",
        world->transport.layout->nodes.count, "transport", world->transport.shim->name, "messages",
        (json_int_t)from.sum.messages, "message_bytes", (json_int_t)from.sum.message_bytes,
        "run_seconds", mean_seconds(&from, from.sum.run), "collective_seconds",
        mean_seconds(&from, from.sum.inside), "waiting_seconds",
        mean_seconds(&from, from.sum.waiting), "unfinished", is_final ? NULL : unfinished_json(all),
        "late_rank", late_rank_json(&from), "most_often_last", most_often_last_json(&from),
        "comparison", world->job->settings->compare ? comparison_json(&from) : NULL);
    if (world->job->sharing == SOME_BUFFERS_SHARED)
        json_object_set_new(document, "could_share_buffers", json_true());
    add_calls(document, &from);
    add_file_calls(document, &from);
    if (world->job->policy->has_host && world->job->settings->report)
        add_other_calls(document, &from);
    if (is_final) {
        json_object_set_new(document, "by_node", nodes_json(&from));
        symbols_close();
    }
    return document;
}
