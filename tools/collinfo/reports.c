/* collinfo report: saved reports, again as text, summed up, as a page, or as CSV. */
#include "runtime/report/report_text.h"
#include "support/system/whole_file.h"
#include "tools/collinfo/collinfo.h"
#include "tools/collinfo/job_csv.h"
#include "tools/collinfo/report_page.h"
#include "tools/collinfo/site_summary.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum { JOBS_ON_A_PAGE = 20 };

typedef struct kept_report {
    report read;
    char name[NAME_MAX + 1];
} kept_report;

typedef struct reading {
    const char *page_path;
    size_t rows;
    bool names_files, sums_up, as_csv;
    int read_count, exit_status;
    bool page_is_input;
    site_summary site;
    accounts hours;
    kept_report costliest[JOBS_ON_A_PAGE + 1];
    size_t kept_count;
} reading;

enum { HTML = 1, ALL_ROWS, SUMMARY, CSV };

static coll_status read_option(int letter, const char *value, void *context)
{
    reading *wanted = context;
    if (letter == HTML)
        wanted->page_path = value;
    else if (letter == ALL_ROWS)
        wanted->rows = SIZE_MAX;
    else if (letter == CSV)
        wanted->as_csv = true;
    else
        wanted->sums_up = true;
    return COLL_OK;
}

static double cost_of(const report *read)
{
    return read->ranks * read->collective_seconds;
}

/* Takes ownership of the report, and keeps it if it is among the costliest. */
static void keep_if_costly(reading *all, const report *read, const char *path)
{
    size_t place = all->kept_count++;
    for (; place && cost_of(&all->costliest[place - 1].read) < cost_of(read); place--)
        all->costliest[place] = all->costliest[place - 1];
    all->costliest[place].read = *read;
    snprintf(all->costliest[place].name, sizeof all->costliest->name, "%s", basename(path));
    if (all->kept_count > JOBS_ON_A_PAGE)
        report_free(&all->costliest[--all->kept_count].read);
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return other && stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static void take_report(reading *all, const char *path, bool prints)
{
    report read;
    all->page_is_input |= is_same_file(path, all->page_path);
    if (report_read(path, &read) != COLL_OK) {
        all->exit_status = complain(EXIT_FAULT);
        return;
    }
    all->read_count++;
    if (prints && all->names_files)
        printf("%s:\n", printable(path).text);
    if (prints) {
        report_printer to = {stdout, "", all->rows, "--all"};
        report_print_calls(&read, &to);
        report_print_comparison(&read, &to);
    }
    if (prints && all->names_files)
        putchar('\n');
    if (all->as_csv)
        job_csv_print(&read, path);
    if (!site_summary_add(&all->site, &read) || !accounts_add(&all->hours, &read))
        all->exit_status = complain(fail(EXIT_FAULT, "out of memory"));
    keep_if_costly(all, &read, path);
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* Reads the .json files in a folder and its subfolders. */
static void take_folder(reading *all, char *path)
{
    FTS *tree = fts_open((char *[]){path, NULL}, FTS_LOGICAL, by_name);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        const char *ending = strrchr(entry->fts_name, '.');
        if (entry->fts_info == FTS_DNR)
            all->exit_status =
                complain(fail(EXIT_FAULT, "%s: %s", entry->fts_path, strerror(entry->fts_errno)));
        else if (entry->fts_info == FTS_F && ending && names_equal(ending, ".json"))
            take_report(all, entry->fts_path, false);
    }
    if (tree)
        fts_close(tree);
}

static coll_status write_page(const reading *all, const summary_table *times)
{
    if (all->page_is_input)
        return fail(COLL_ERROR_ARGUMENT, "--html %s would overwrite a report", all->page_path);
    whole_file out;
    FILE *page = whole_file_begin(&out);
    if (!page)
        return fail_for_memory();
    page_begin(page);
    if (all->read_count > 1)
        page_add_summary(page, times, &all->hours, all->kept_count);
    for (size_t i = 0; i < all->kept_count; i++)
        page_add_report(page, &all->costliest[i].read, all->costliest[i].name, all->rows);
    page_end(page);
    return whole_file_save(&out, all->page_path);
}

static void print_sums(const reading *all, const summary_table *times)
{
    summary_table_print(times);
    printf("\n%s\n", accounts_caption(&all->hours).text);
    for (grouping by = 0; by < GROUPINGS; by++) {
        summary_table hours = accounts_table(&all->hours, by);
        putchar('\n');
        summary_table_print(&hours);
    }
}

/* Whether the file is a report. This catches "--html a.json b.json", where the page's name was
 * forgotten. */
static bool holds_report(const char *path)
{
    report read;
    struct stat facts;
    bool holds =
        stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && report_read(path, &read) == COLL_OK;
    if (holds)
        report_free(&read);
    return holds;
}

int show_reports(int argc, char **argv)
{
    static const struct option options[] = {{"html", 1, 0, HTML},
                                            {"all", 0, 0, ALL_ROWS},
                                            {"summary", 0, 0, SUMMARY},
                                            {"csv", 0, 0, CSV},
                                            {0}};
    static reading all;
    if (arguments_read(argc, argv, options, collinfo_usage, read_option, &all) != COLL_OK)
        return complain(EXIT_USAGE);
    if (optind == argc)
        return complain(
            fail(EXIT_USAGE, "name a report or a folder of them, as in collinfo report run.json"));
    if (all.as_csv && (all.page_path || all.sums_up))
        return complain(fail(EXIT_USAGE, "--csv cannot be combined with --html or --summary"));
    if (all.as_csv)
        job_csv_print_headings();
    all.names_files = argc - optind > 1;
    all.page_is_input = all.page_path && holds_report(all.page_path);
    bool prints = !all.sums_up && !all.page_path && !all.as_csv;
    for (int i = optind; i < argc; i++) {
        struct stat facts;
        bool is_folder = stat(argv[i], &facts) == 0 && S_ISDIR(facts.st_mode);
        all.sums_up |= is_folder;
        if (is_folder)
            take_folder(&all, argv[i]);
        else
            take_report(&all, argv[i], prints);
    }
    summary_table times = site_summary_table(&all.site);
    accounts_settle(&all.hours);
    if (!all.read_count && !all.exit_status)
        all.exit_status =
            complain(fail(EXIT_FAULT, "found no report; in a folder their names end in .json"));
    if (all.read_count && all.page_path && write_page(&all, &times) != COLL_OK)
        all.exit_status = complain(EXIT_FAULT);
    if (all.read_count && !all.page_path && !all.as_csv && (all.sums_up || all.read_count > 1))
        print_sums(&all, &times);
    while (all.kept_count)
        report_free(&all.costliest[--all.kept_count].read);
    site_summary_free(&all.site);
    accounts_free(&all.hours);
    return all.exit_status;
}
