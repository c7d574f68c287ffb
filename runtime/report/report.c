#include "runtime/report/report.h"

#include "runtime/report/json_file.h"
#include "support/record_table.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A comparison stands for the whole job if it left out at most this share of the time in
 * collectives. */
#define MOST_UNCOMPARED_SHARE 0.05

static coll_status refuse(const char *where, const json_error_t *error)
{
    return fail(COLL_ERROR_SETTING, "it is no report of libcoll's: %s%s", where, error->text);
}

static int read_call(json_t *object, report_call *call, json_error_t *error)
{
    *call = (report_call){.form = "blocking", .communicator = ""};
    return json_unpack_ex(object, error, 0, "{ss s?s s?{ss si si} sI}", "collective",
                          &call->collective, "form", &call->form, "communicator", "name",
                          &call->communicator, "ranks", &call->ranks, "nodes", &call->nodes,
                          "max_bytes", &call->max_bytes);
}

static int read_row(json_t *object, report_row *row, json_error_t *error)
{
    *row = (report_row){.bytes = -1, .seconds = UNKNOWN, .waiting = UNKNOWN};
    /* Where a row has both, the keys that begin with "run_" replace those of release 0.1.0. */
    return read_call(object, &row->call, error) ||
           json_unpack_ex(object, error, 0, "{sI s?I s?F s?F s?F s?F ss ss s?o}", "calls",
                          &row->calls, "bytes", &row->bytes, "seconds", &row->seconds,
                          "run_seconds", &row->seconds, "waiting_seconds", &row->waiting,
                          "run_waiting_seconds", &row->waiting, "algorithm", &row->algorithm, "why",
                          &row->why, "sites", &row->sites);
}

static int read_saving(json_t *object, report_saving *saving, json_error_t *error)
{
    return json_unpack_ex(object, error, 0, "{sF sF}", "saved_seconds", &saving->seconds,
                          "uncertainty_seconds", &saving->uncertainty);
}

static int costliest_first(const void *left, const void *right)
{
    const report_row *a = left, *b = right;
    if (a->seconds != b->seconds)
        return a->seconds > b->seconds ? -1 : 1;
    return (a->calls < b->calls) - (a->calls > b->calls);
}

static int largest_first(const void *left, const void *right)
{
    double a = fabs(((const report_saving *)left)->seconds),
           b = fabs(((const report_saving *)right)->seconds);
    return (a < b) - (a > b);
}

static coll_status read_rows(json_t *list, report *read)
{
    if (!json_is_array(list))
        return fail(COLL_ERROR_SETTING, "it is no report of libcoll's: \"calls\" is no list");
    if (!(read->rows = pages_take((read->row_count = json_array_size(list)) * sizeof *read->rows)))
        return fail_for_memory();
    double seconds = 0, waiting = 0;
    for (size_t i = 0; i < read->row_count; i++) {
        report_row *row = &read->rows[i];
        json_error_t error;
        if (read_row(json_array_get(list, i), row, &error))
            return refuse("in \"calls\": ", &error);
        if (row->calls < 0 || row->call.max_bytes < 0 ||
            __builtin_add_overflow(read->calls, row->calls, &read->calls))
            return fail(COLL_ERROR_SETTING, "row %zu of \"calls\" has a number out of range",
                        i + 1);
        read->rivals_calls += strcmp(row->why, RIVALS_TURN) == 0 ? row->calls : 0;
        read->served_calls += strcmp(row->algorithm, "host") == 0 ? 0 : row->calls;
        seconds += fmax(row->seconds, 0);
        waiting += fmax(row->waiting, 0);
    }
    if (read->run_seconds == UNKNOWN) {
        read->collective_seconds = seconds;
        read->waiting_seconds = waiting;
    }
    qsort(read->rows, read->row_count, sizeof *read->rows, costliest_first);
    return COLL_OK;
}

static int costliest_io_first(const void *left, const void *right)
{
    double a = ((const report_io_row *)left)->seconds, b = ((const report_io_row *)right)->seconds;
    return (a < b) - (a > b);
}

static coll_status read_io_rows(json_t *list, report *read)
{
    if (!json_is_array(list))
        return fail(COLL_ERROR_SETTING, "it is no report of libcoll's: \"io\" is no list");
    read->io_row_count = json_array_size(list);
    if (!(read->io_rows = pages_take(read->io_row_count * sizeof *read->io_rows)))
        return fail_for_memory();
    for (size_t i = 0; i < read->io_row_count; i++) {
        report_io_row *row = &read->io_rows[i];
        row->bytes_per_second = UNKNOWN;
        json_error_t error;
        if (json_unpack_ex(json_array_get(list, i), &error, 0, "{ss sI sI sF s?F}", "function",
                           &row->function, "calls", &row->calls, "bytes", &row->bytes,
                           "run_seconds", &row->seconds, "bytes_per_second",
                           &row->bytes_per_second))
            return refuse("in \"io\": ", &error);
        if (row->calls < 0 || row->bytes < 0 || row->seconds < 0)
            return fail(COLL_ERROR_SETTING, "row %zu of \"io\" has a number out of range", i + 1);
        read->io_seconds += row->seconds;
        read->io_bytes += (double)row->bytes;
    }
    qsort(read->io_rows, read->io_row_count, sizeof *read->io_rows, costliest_io_first);
    return COLL_OK;
}

static coll_status read_comparison(json_t *object, report *read)
{
    json_t *list;
    json_error_t error;
    if (read_saving(object, &read->saving, &error) ||
        json_unpack_ex(object, &error, 0, "{ss sF sF so s?{s?F s?F}}", "against", &read->rival,
                       "rival_run_seconds", &read->rival_run_seconds, "compared_share",
                       &read->compared_share, "rows", &list, "not_compared", "reduction_seconds",
                       &read->uncompared_reduction_seconds, "persistent_seconds",
                       &read->uncompared_persistent_seconds))
        return refuse("in \"comparison\": ", &error);
    read->saving_count = json_array_size(list);
    if (!(read->savings = pages_take(read->saving_count * sizeof *read->savings)))
        return fail_for_memory();
    for (size_t i = 0; i < read->saving_count; i++)
        if (read_call(json_array_get(list, i), &read->savings[i].call, &error) ||
            read_saving(json_array_get(list, i), &read->savings[i], &error))
            return refuse("in \"comparison\": ", &error);
    qsort(read->savings, read->saving_count, sizeof *read->savings, largest_first);
    return COLL_OK;
}

static int read_identity(json_t *document, report *read, json_error_t *error)
{
    read->user = read->started = read->batch_job = read->mpi = read->version = "";
    read->cores = read->ranks;
    return json_unpack_ex(document, error, 0, "{s?s s?s s?s s?s s?s s?I}", "user", &read->user,
                          "started", &read->started, "job", &read->batch_job, "mpi", &read->mpi,
                          "libcoll", &read->version, "cores", &read->cores);
}

static coll_status read_unfinished(json_t *unfinished, report *read)
{
    json_error_t error;
    json_t *call = json_object_get(unfinished, "in_call"),
           *io = json_object_get(unfinished, "in_io");
    if ((call && read_call(call, &read->last_call, &error)) ||
        (io && json_unpack_ex(io, &error, 0, "{ss}", "function", &read->last_io)))
        return refuse("in \"unfinished\": ", &error);
    read->is_unfinished = unfinished;
    read->last_call_seconds = json_number_value(json_object_get(call ? call : io, "run_seconds"));
    return COLL_OK;
}

static coll_status read_document(json_t *document, report *read)
{
    json_error_t error;
    int format;
    if (json_unpack_ex(document, &error, 0, "{si}", "format", &format))
        return refuse("", &error);
    if (format != REPORT_FORMAT)
        return fail(COLL_ERROR_SETTING, "it has format %d, and this libcoll reads format %d",
                    format, REPORT_FORMAT);
    json_t *rows, *unfinished = NULL, *comparison = NULL;
    if (json_unpack_ex(document, &error, 0,
                       "{ss si si ss so s?F s?F s?F s?{sI sF} s?{si ss sF} s?o s?o}", "program",
                       &read->program, "ranks", &read->ranks, "nodes", &read->nodes, "transport",
                       &read->transport, "calls", &rows, "run_seconds", &read->run_seconds,
                       "collective_seconds", &read->collective_seconds, "waiting_seconds",
                       &read->waiting_seconds, "one_rank_calls", "calls", &read->one_rank_calls,
                       "run_seconds", &read->one_rank_seconds, "late_rank", "rank",
                       &read->late.rank, "host", &read->late.host, "seconds", &read->late.seconds,
                       "unfinished", &unfinished, "comparison", &comparison) ||
        read_identity(document, read, &error))
        return refuse("", &error);
    if (read->run_seconds == UNKNOWN &&
        json_unpack_ex(document, &error, 0, "{s?{si ss}}", "most_often_last", "rank",
                       &read->late.rank, "host", &read->late.host))
        return refuse("", &error);
    if (read->cores < 0)
        return fail(COLL_ERROR_SETTING, "its number of ranks or cores is negative");
    read->could_share_buffers = json_is_true(json_object_get(document, "could_share_buffers"));
    json_t *others = json_object_get(document, "other_seconds"),
           *io = json_object_get(document, "io");
    for (other_group group = 0; group < OTHER_GROUPS; group++)
        read->other_seconds[group] =
            fmax(0, json_number_value(json_object_get(others, other_group_key(group))));
    coll_status status = read_unfinished(unfinished, read);
    if (status == COLL_OK)
        status = read_rows(rows, read);
    if (status == COLL_OK && io)
        status = read_io_rows(io, read);
    return status == COLL_OK && comparison ? read_comparison(comparison, read) : status;
}

coll_status report_of_document(json_t *document, report *read)
{
    *read =
        (report){json_incref(document), .run_seconds = UNKNOWN, .late = {-1, .seconds = UNKNOWN}};
    coll_status status = read_document(document, read);
    if (status != COLL_OK)
        report_free(read);
    return status;
}

coll_status report_read(const char *path, report *read)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(COLL_ERROR_SETTING, "%s: %s", path, strerror(errno));
    json_t *document;
    coll_status status = json_file_read(file, &document);
    fclose(file);
    if (status == COLL_OK)
        status = report_of_document(document, read);
    json_decref(document);
    return status == COLL_OK ? status : fail(status, "%s: %s", path, coll_error_message());
}

void report_free(report *read)
{
    pages_give_back(read->rows, read->row_count * sizeof *read->rows);
    pages_give_back(read->savings, read->saving_count * sizeof *read->savings);
    pages_give_back(read->io_rows, read->io_row_count * sizeof *read->io_rows);
    json_decref(read->document);
}

bool report_compares_in_part(const report *read)
{
    return read->uncompared_reduction_seconds + read->uncompared_persistent_seconds >
           MOST_UNCOMPARED_SHARE * fmax(read->collective_seconds, 0);
}

bool report_has_jobs_saving(const report *read)
{
    return read->saving_count && strcmp(read->rival, "host") == 0 && read->run_seconds >= 0 &&
           !report_compares_in_part(read);
}

double report_other_seconds(const report *read)
{
    double seconds = 0;
    for (other_group group = 0; group < OTHER_GROUPS; group++)
        seconds += read->other_seconds[group];
    return seconds;
}
