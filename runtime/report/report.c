#include "runtime/report/report.h"

#include "runtime/report/json_file.h"
#include "support/record_table.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    /* A later key replaces an earlier one's value, where the report has both. */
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

static coll_status read_comparison(json_t *object, report *read)
{
    json_t *list;
    json_error_t error;
    if (read_saving(object, &read->saving, &error) ||
        json_unpack_ex(object, &error, 0, "{ss sF sF so}", "against", &read->rival,
                       "rival_run_seconds", &read->rival_run_seconds, "compared_share",
                       &read->compared_share, "rows", &list))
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
                       "unfinished", &unfinished, "comparison", &comparison))
        return refuse("", &error);
    if (read->run_seconds == UNKNOWN &&
        json_unpack_ex(document, &error, 0, "{s?{si ss}}", "most_often_last", "rank",
                       &read->late.rank, "host", &read->late.host))
        return refuse("", &error);
    read->is_unfinished = unfinished;
    read->could_share_buffers = json_is_true(json_object_get(document, "could_share_buffers"));
    json_t *last_call = json_object_get(unfinished, "in_call");
    if (last_call && read_call(last_call, &read->last_call, &error))
        return refuse("in \"unfinished\": ", &error);
    read->last_call_seconds = json_number_value(json_object_get(last_call, "run_seconds"));
    coll_status status = read_rows(rows, read);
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
    json_decref(read->document);
}
