#include "tools/collinfo/site_summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const summary_headings[SUMMARY_COLUMNS] = {
    "program",         "jobs",   "rank time",     "in collectives",
    "of that waiting", "served", "libcoll saves", "costliest"};

static program_total *program_for(site_summary *site, const char *name)
{
    if (!site->places && !(site->places = json_object()))
        return NULL;
    const json_t *place = json_object_get(site->places, name);
    if (place)
        return &site->programs[json_integer_value(place)];
    program_total *grown = reallocarray(site->programs, site->count + 1, sizeof *grown);
    if (!grown)
        return NULL;
    site->programs = grown;
    json_object_set_new(site->places, name, json_integer((json_int_t)site->count));
    grown[site->count] = (program_total){printable(name), .by_collective = json_object()};
    return &grown[site->count++];
}

bool site_summary_add(site_summary *site, const report *read)
{
    program_total *total = program_for(site, read->program);
    if (!total)
        return false;
    double ranks = read->ranks;
    total->jobs++;
    total->unfinished_jobs += read->is_unfinished;
    total->calls += (double)read->calls;
    total->served_calls += (double)read->served_calls;
    total->collective_seconds += ranks * read->collective_seconds;
    total->waiting_seconds += ranks * read->waiting_seconds;
    if (read->run_seconds >= 0) {
        total->run_seconds += ranks * read->run_seconds;
        total->timed_collective_seconds += ranks * read->collective_seconds;
    }
    if (read->saving_count && strcmp(read->rival, "host") == 0) {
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

void site_summary_sort(site_summary *site)
{
    if (site->count)
        qsort(site->programs, site->count, sizeof *site->programs, costliest_first);
}

void site_summary_free(site_summary *site)
{
    for (size_t i = 0; i < site->count; i++)
        json_decref(site->programs[i].by_collective);
    json_decref(site->places);
    free(site->programs);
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

phrase site_summary_cell(const program_total *program, int column)
{
    const phrase cells[SUMMARY_COLUMNS] = {
        program->name,
        jobs_text(program),
        seconds_text(program->run_seconds > 0 ? program->run_seconds : UNKNOWN),
        share_text(program->timed_collective_seconds, program->run_seconds),
        share_text(program->waiting_seconds, program->collective_seconds),
        share_text(program->served_calls, program->calls),
        saving_text(program),
        costliest_collective(program)};
    return cells[column];
}

/* The first and the last column hold words, and the others figures. */
static void print_cell(const char *text, int column, int width)
{
    if (column == SUMMARY_COLUMNS - 1)
        printf("%s\n", text);
    else
        printf("%*s  ", column ? width : -width, text);
}

void site_summary_print(const site_summary *site)
{
    int widths[SUMMARY_COLUMNS];
    for (int column = 0; column < SUMMARY_COLUMNS; column++) {
        widths[column] = (int)strlen(summary_headings[column]);
        for (size_t i = 0; i < site->count; i++)
            widths[column] = more(widths[column],
                                  (int)strlen(site_summary_cell(&site->programs[i], column).text));
        print_cell(summary_headings[column], column, widths[column]);
    }
    for (size_t i = 0; i < site->count; i++)
        for (int column = 0; column < SUMMARY_COLUMNS; column++)
            print_cell(site_summary_cell(&site->programs[i], column).text, column, widths[column]);
}
