#include "runtime/diagnosis/report_print.h"
#include "support/text.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_hosts(const report_row *row)
{
    return strcmp(row->key.algorithm, "host") == 0;
}

static double mean_seconds(const report_row *row)
{
    return 1e-9 * (double)row->nanoseconds / (double)row->rank_calls;
}

static double mean_waiting(const report_row *row)
{
    return 1e-9 * (double)row->waiting_nanoseconds / (double)row->rank_calls;
}

static void print_table(const report *whole)
{
    uint64_t calls = 0, served = 0;
    int name_width = 10, algorithm_width = 9;
    for (const report_row *row = whole->rows; row < whole->rows + whole->row_count; row++) {
        calls += row->calls;
        served += is_hosts(row) ? 0 : row->calls;
        name_width = more(name_width, (int)strlen(row->key.collective));
        algorithm_width = more(algorithm_width, (int)strlen(row->key.algorithm));
    }
    say("served %ju of %ju collective calls of %s; ranks: %d, nodes: %d, transport: %s",
        (uintmax_t)served, (uintmax_t)calls, program_invocation_short_name, whole->ranks,
        whole->nodes, whole->transport);
    if (whole->row_count)
        say("%-*s %7s %10s %11s %11s  %-*s  %s", name_width, "collective", "up to", "calls",
            "us a call", "waiting", algorithm_width, "algorithm", "why");
    for (const report_row *row = whole->rows; row < whole->rows + whole->row_count; row++) {
        char time[32] = "-", waiting[32] = "-";
        if (row->compared_calls)
            snprintf(waiting, sizeof waiting, "%.2f", 1e6 * mean_waiting(row));
        if (!is_hosts(row))
            snprintf(time, sizeof time, "%.2f", 1e6 * mean_seconds(row));
        say("%-*s %6sB %10ju %11s %11s  %-*s  %s", name_width, row->key.collective,
            size_text(row->key.max_bytes).text, (uintmax_t)row->calls, time, waiting,
            algorithm_width, row->key.algorithm, row->key.why);
    }
    const locality *last = whole->its_locality;
    if (whole->its_tally.last)
        say("most often last: rank %d (%s, pid %d), in %ju of its %ju calls that wait for all "
            "ranks",
            whole->most_often_last, last->hostname, last->pid, (uintmax_t)whole->its_tally.last,
            (uintmax_t)whole->its_tally.compared);
}

/* Names of files and programs need not be UTF-8, and JSON must. */
static json_t *json_text(const char *text)
{
    json_t *valid = json_string(text);
    return valid ? valid : json_string("(not UTF-8)");
}

static json_t *as_json(const report *whole)
{
    json_t *calls = json_array();
    for (const report_row *row = whole->rows; row < whole->rows + whole->row_count; row++) {
        json_t *seconds = is_hosts(row) ? NULL : json_real(mean_seconds(row) * (double)row->calls);
        json_t *waiting =
            row->compared_calls ? json_real(mean_waiting(row) * (double)row->calls) : NULL;
        json_array_append_new(
            calls, json_pack("{ss sI sI so* so* ss so}", "collective", row->key.collective,
                             "max_bytes", (json_int_t)row->key.max_bytes, "calls",
                             (json_int_t)row->calls, "seconds", seconds, "waiting_seconds", waiting,
                             "algorithm", row->key.algorithm, "why", json_text(row->key.why)));
    }
    json_t *last = !whole->its_tally.last
                       ? NULL
                       : json_pack("{si so sI sI}", "rank", whole->most_often_last, "host",
                                   json_text(whole->its_locality->hostname), "calls",
                                   (json_int_t)whole->its_tally.last, "of_calls",
                                   (json_int_t)whole->its_tally.compared);
    return json_pack("{si so si si ss sI sI so* so}", "format", 1, "program",
                     json_text(program_invocation_short_name), "ranks", whole->ranks, "nodes",
                     whole->nodes, "transport", whole->transport, "messages",
                     (json_int_t)whole->traffic.messages_sent, "message_bytes",
                     (json_int_t)whole->traffic.bytes_sent, "most_often_last", last, "calls",
                     calls);
}

static void print_job_id(FILE *name)
{
    static const char *const variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "JOB_ID",
                                            "LOADL_STEP_ID"};
    for (size_t i = 0; i < LENGTH(variables); i++) {
        const char *id = getenv(variables[i]);
        if (id && *id && !strchr(id, '/')) {
            fputs(id, name);
            return;
        }
    }
    fprintf(name, "%d", getpid());
}

/* %j is the job's id, %p the program's name and %% a percent sign. Returns NULL without memory. */
static char *expand(const char *pattern)
{
    char *path = NULL;
    size_t length;
    FILE *name = open_memstream(&path, &length);
    if (!name)
        return NULL;
    for (; *pattern; pattern++) {
        char code = pattern[0] == '%' && pattern[1] && strchr("jp%", pattern[1]) ? *++pattern : '%';
        if (code == 'j')
            print_job_id(name);
        else if (code == 'p')
            fputs(program_invocation_short_name, name);
        else
            fputc(*pattern, name);
    }
    fclose(name);
    return path;
}

void report_print(const report *whole, const char *destination)
{
    if (strcmp(destination, "1") != 0) {
        char *path = expand(destination);
        json_t *root = as_json(whole);
        bool written = path && root &&
                       json_dump_file(root, path, JSON_INDENT(1) | JSON_REAL_PRECISION(6)) == 0;
        if (!written)
            say("COLL_REPORT: cannot write %s (%s), so here it is:", path ? path : destination,
                strerror(errno));
        json_decref(root);
        free(path);
        if (written)
            return;
    }
    print_table(whole);
}
