#include "tools/collinfo/site_summary.h"

#include <math.h>
#include <string.h>

/* A program's jobs. Times are summed over their ranks. */
typedef struct program_total {
    phrase name;
    int jobs, unfinished_jobs, compared_jobs;
    double calls; /* without those that COLL_COMPARE gave to the host on purpose */
    double served_calls;
    double collective_seconds, waiting_seconds;
    /* Only of the jobs whose reports have a run time. */
    double run_seconds, timed_collective_seconds;
    double io_seconds;
    double saved_seconds, rival_run_seconds; /* only of the jobs that were compared with the host */
    json_t *by_collective;                   /* maps a collective's name to its seconds */
} program_total;

bool site_summary_add(site_summary *site, const report *read)
{
    size_t index;
    if (!named_totals_find_or_add(&site->programs, read->program, sizeof(program_total), &index))
        return false;
    program_total *total = (program_total *)site->programs.totals + index;
    if (!total->by_collective && !(total->by_collective = json_object()))
        return false;
    double ranks = read->ranks;
    total->jobs++;
    total->unfinished_jobs += read->is_unfinished;
    total->calls += (double)(read->calls - read->rivals_calls);
    total->io_seconds += ranks * read->io_seconds;
    total->served_calls += (double)read->served_calls;
    total->collective_seconds += ranks * read->collective_seconds;
    total->waiting_seconds += ranks * read->waiting_seconds;
    if (read->run_seconds >= 0) {
        total->run_seconds += ranks * read->run_seconds;
        total->timed_collective_seconds += ranks * read->collective_seconds;
    }
    if (report_has_jobs_saving(read)) {
        total->compared_jobs++;
        total->saved_seconds += ranks * read->saving.seconds;
        total->rival_run_seconds += ranks * read->rival_run_seconds;
    }
    for (const report_row *row = read->rows; row < read->rows + read->row_count; row++) {
        double before =
            json_real_value(json_object_get(total->by_collective, row->call.collective));
        json_object_set_new(total->by_collective, row->call.collective,
                            json_real(before + ranks * fmax(row->seconds, 0)));
    }
    return true;
}

static int costliest_first(const void *left, const void *right)
{
    const program_total *a = left, *b = right;
    if (a->collective_seconds != b->collective_seconds)
        return a->collective_seconds > b->collective_seconds ? -1 : 1;
    return strcmp(a->name.text, b->name.text);
}

void site_summary_free(site_summary *site)
{
    program_total *programs = site->programs.totals;
    for (size_t i = 0; i < site->programs.count; i++)
        json_decref(programs[i].by_collective);
    named_totals_free(&site->programs);
}

static phrase costliest_collective(const program_total *program)
{
    const char *name, *worst = NULL;
    json_t *seconds;
    double most = 0;
    json_object_foreach(program->by_collective, name, seconds)
    {
        worst = json_real_value(seconds) > most ? name : worst;
        most = fmax(most, json_real_value(seconds));
    }
    phrase text = {"-"};
    if (worst)
        snprintf(text.text, sizeof text.text, "%.100s, %.20s", printable(worst).text,
                 share_text(most, program->collective_seconds).text);
    return text;
}

static phrase jobs_text(const program_total *program)
{
    phrase text;
    if (program->unfinished_jobs)
        snprintf(text.text, sizeof text.text, "%d (%d unfinished)", program->jobs,
                 program->unfinished_jobs);
    else
        snprintf(text.text, sizeof text.text, "%d", program->jobs);
    return text;
}

static phrase saving_text(const program_total *program)
{
    phrase text = {"-"};
    if (program->compared_jobs)
        snprintf(text.text, sizeof text.text, "%s%.20s in %d job%s",
                 program->saved_seconds < 0 ? "-" : "",
                 share_text(fabs(program->saved_seconds), program->rival_run_seconds).text,
                 program->compared_jobs, program->compared_jobs == 1 ? "" : "s");
    return text;
}

enum { COLUMNS = 9 };

static phrase cell(const void *programs, size_t row, int column)
{
    const program_total *program = (const program_total *)programs + row;
    const phrase cells[COLUMNS] = {
        program->name,
        jobs_text(program),
        seconds_text(program->run_seconds > 0 ? program->run_seconds : UNKNOWN),
        share_text(program->io_seconds > 0 ? program->io_seconds : UNKNOWN, program->run_seconds),
        share_text(program->timed_collective_seconds, program->run_seconds),
        share_text(program->waiting_seconds, program->collective_seconds),
        share_text(program->served_calls, program->calls),
        saving_text(program),
        costliest_collective(program)};
    return cells[column];
}

summary_table site_summary_table(site_summary *site)
{
    named_totals_sort(&site->programs, sizeof(program_total), costliest_first);
    return (summary_table){{"program", "jobs", "rank time", "in MPI-IO", "in collectives",
                            "of that waiting", "served", "libcoll saves", "costliest"},
                           COLUMNS,
                           .ends_with_words = true,
                           site->programs.count,
                           site->programs.totals,
                           cell};
}
