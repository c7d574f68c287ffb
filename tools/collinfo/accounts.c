#include "tools/collinfo/accounts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SECONDS_AN_HOUR = 3600, COLUMNS = 8 };

typedef struct uncompared_job {
    size_t places[GROUPINGS]; /* the index of its account in each list */
    double used;
} uncompared_job;

static double core_hours(const report *read, double seconds)
{
    return (double)read->cores * seconds / SECONDS_AN_HOUR;
}

double core_hours_used(const report *read)
{
    return read->run_seconds >= 0 ? core_hours(read, read->run_seconds) : UNKNOWN;
}

double core_hours_saved(const report *read)
{
    return core_hours(read, read->rival_run_seconds - read->run_seconds);
}

static account *account_at(const account_list *list, size_t index)
{
    return (account *)list->named.totals + index;
}

static void charge(account *to, const report *read)
{
    to->jobs++;
    to->used += fmax(core_hours_used(read), 0);
    to->partly_compared_jobs += report_compares_in_part(read);
    if (!report_has_jobs_saving(read))
        return;
    to->compared_jobs++;
    to->measured_saving += core_hours_saved(read);
    to->full_saving += core_hours(read, read->saving.seconds);
    to->squared_uncertainty += pow(core_hours(read, read->saving.uncertainty), 2);
    to->used_with_libcoll += core_hours(read, read->rival_run_seconds - read->saving.seconds);
}

/* Dates in ISO 8601 sort as text. */
static void note_day(accounts *site, const char *started)
{
    phrase day = printable(started);
    day.text[strcspn(day.text, "T")] = '\0';
    if (*day.text && (!*site->first_day.text || strcmp(day.text, site->first_day.text) < 0))
        site->first_day = day;
    if (strcmp(day.text, site->last_day.text) > 0)
        site->last_day = day;
}

bool accounts_add(accounts *site, const report *read)
{
    const char *names[GROUPINGS] = {read->program, *read->user ? read->user : "(unknown)"};
    uncompared_job job = {.used = core_hours_used(read)};
    for (grouping by = 0; by < GROUPINGS; by++) {
        account_list *list = &site->lists[by];
        if (!named_totals_find_or_add(&list->named, names[by], sizeof(account), &job.places[by]))
            return false;
        charge(account_at(list, job.places[by]), read);
        charge(&list->all, read);
    }
    note_day(site, read->started);
    if (read->rival || !read->served_calls || job.used < 0)
        return true;
    uncompared_job *grown = reallocarray(site->uncompared, site->uncompared_count + 1, sizeof job);
    if (!grown)
        return false;
    site->uncompared = grown;
    grown[site->uncompared_count++] = job;
    return true;
}

static void add_estimate(account *to, const uncompared_job *job, const account *program)
{
    double scale = job->used / program->used_with_libcoll;
    to->estimated_jobs++;
    to->estimated_saving += scale * program->full_saving;
    to->estimate_uncertainty += scale * sqrt(program->squared_uncertainty);
}

static int largest_first(const void *left, const void *right)
{
    const account *a = left, *b = right;
    if (a->used != b->used)
        return a->used > b->used ? -1 : 1;
    return strcmp(a->name.text, b->name.text);
}

void accounts_settle(accounts *site)
{
    for (size_t i = 0; i < site->uncompared_count; i++) {
        const uncompared_job *job = &site->uncompared[i];
        const account *program = account_at(&site->lists[BY_PROGRAM], job->places[BY_PROGRAM]);
        if (program->used_with_libcoll <= 0)
            continue;
        for (grouping by = 0; by < GROUPINGS; by++) {
            add_estimate(account_at(&site->lists[by], job->places[by]), job, program);
            add_estimate(&site->lists[by].all, job, program);
        }
    }
    for (grouping by = 0; by < GROUPINGS; by++) {
        named_totals_sort(&site->lists[by].named, sizeof(account), largest_first);
        site->lists[by].all.name = (phrase){"(all)"};
    }
}

/* A number of hours with up to three decimals, or "-" if no job has added to it. */
static phrase hours_text(double hours, int jobs)
{
    phrase text = {"-"};
    double size = fabs(hours);
    if (jobs)
        snprintf(text.text, sizeof text.text, "%.*f",
                 size >= 100  ? 0
                 : size >= 10 ? 1
                 : size >= 1  ? 2
                              : 3,
                 hours);
    return text;
}

static phrase jobs_text(int jobs, int in_part)
{
    phrase text;
    if (in_part)
        snprintf(text.text, sizeof text.text, "%d, and %d in part", jobs, in_part);
    else
        snprintf(text.text, sizeof text.text, "%d", jobs);
    return text;
}

static phrase cell(const void *sums, size_t row, int column)
{
    const account_list *list = sums;
    const account *own = row < list->named.count ? account_at(list, row) : &list->all;
    /* A compared job makes about half of its full saving, with half of the uncertainty. */
    double uncertainty = sqrt(own->squared_uncertainty) / 2 + own->estimate_uncertainty;
    int jobs_with_saving = own->compared_jobs + own->estimated_jobs;
    const phrase cells[COLUMNS] = {
        own->name,
        jobs_text(own->jobs, 0),
        jobs_text(own->compared_jobs, own->partly_compared_jobs),
        hours_text(own->used, own->used > 0),
        hours_text(own->measured_saving, own->compared_jobs),
        hours_text(own->estimated_saving, own->estimated_jobs),
        hours_text(own->measured_saving + own->estimated_saving, jobs_with_saving),
        hours_text(uncertainty, jobs_with_saving)};
    return cells[column];
}

summary_table accounts_table(const accounts *site, grouping by)
{
    return (summary_table){{by == BY_USER ? "user" : "program", "jobs", "compared", "core-hours",
                            "saved, measured", "saved, estimated", "saved in all", "+/-"},
                           COLUMNS,
                           .rows = site->lists[by].named.count + 1,
                           &site->lists[by],
                           cell};
}

sentence accounts_caption(const accounts *site)
{
    phrase days = {""};
    if (*site->first_day.text)
        snprintf(days.text, sizeof days.text, ", with starts from %.32s to %.32s",
                 site->first_day.text, site->last_day.text);
    sentence caption;
    snprintf(
        caption.text, sizeof caption.text, "Core-hours%s. %s", days.text,
        site->lists[BY_PROGRAM].all.compared_jobs
            ? "Savings are measured in compared jobs, and estimated for their programs' other jobs."
            : "To learn the savings, run some jobs of each program with COLL_COMPARE=1.");
    return caption;
}

void accounts_free(accounts *site)
{
    for (grouping by = 0; by < GROUPINGS; by++)
        named_totals_free(&site->lists[by].named);
    free(site->uncompared);
}
