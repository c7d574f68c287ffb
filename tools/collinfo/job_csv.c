#include "tools/collinfo/job_csv.h"

#include "tools/collinfo/accounts.h"

#include <string.h>

/* Prints a user's text as a field. A spreadsheet would run one that begins like a formula, so that
 * gets an apostrophe in front. */
static void print_text(const char *text)
{
    phrase plain = printable(text);
    char first = plain.text[strspn(plain.text, " ")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", stdout);
    for (const char *letter = plain.text; *letter; letter++) {
        if (*letter == '"')
            putchar('"');
        putchar(*letter);
    }
    fputs("\",", stdout);
}

static void print_figure(double figure, bool is_known)
{
    putchar(',');
    if (is_known)
        printf("%.9g", figure);
}

void job_csv_print_headings(void)
{
    puts("file,program,user,job,started,mpi,libcoll,ranks,nodes,cores,finished,run_seconds,"
         "collective_seconds,io_seconds,core_hours,saved_core_hours");
}

void job_csv_print(const report *read, const char *path)
{
    const char *texts[] = {basename(path), read->program, read->user,   read->batch_job,
                           read->started,  read->mpi,     read->version};
    for (size_t i = 0; i < LENGTH(texts); i++)
        print_text(texts[i]);
    printf("%d,%d,%lld,%s", read->ranks, read->nodes, read->cores,
           read->is_unfinished ? "false" : "true");
    print_figure(read->run_seconds, read->run_seconds >= 0);
    print_figure(read->collective_seconds, true);
    print_figure(read->io_seconds, read->io_row_count);
    print_figure(core_hours_used(read), read->run_seconds >= 0);
    bool is_measured = report_has_jobs_saving(read);
    print_figure(is_measured ? core_hours_saved(read) : 0, is_measured);
    putchar('\n');
}
