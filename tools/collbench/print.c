/* The table on the terminal: OSU's columns for one algorithm, a column each for a few, and a
 * ranking for many. */
#include "tools/collbench/collbench.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 5 };

void print_title(const options *wanted, const communicator *world, collective kind)
{
    printf("\n# collbench %s, %s, %s%s%s\n", collective_names[kind], form_names[wanted->form],
           communicator_text(world).text, backend_host() ? ", behind " : "",
           backend_host() ? backend_host() : "");
}

static void print_detail_heading(const options *wanted, bool ranked)
{
    printf("%-10s", "# Size");
    if (ranked)
        printf("%14s%10s%9s", "Latency(us)", "Noise(%)", "vs best");
    if (!ranked || wanted->full)
        printf("%18s", "Avg Latency(us)");
    if (wanted->full)
        printf("%18s%18s%12s", "Min Latency(us)", "Max Latency(us)", "Iterations");
    if (wanted->percentiles)
        printf("%12s%12s%12s", "P50(us)", "P95(us)", "P99(us)");
    if (wanted->form != BLOCKING)
        printf("%12s", "Overlap(%)");
    puts(wanted->check ? "  Validation  Algorithm" : "  Algorithm");
}

/* `best` is NULL outside a ranking. */
static void print_details(const options *wanted, const result *row, const result *best)
{
    const double *figures = row->figures;
    if (row->refusal) {
        printf("# %-8zu%s cannot run: %s\n", row->bytes, row->label.text, row->refusal);
        return;
    }
    printf("%-10zu", row->bytes);
    if (best)
        printf("%14.2f%10.1f%9.2f", figures[LATENCY], 100 * figures[NOISE] / figures[LATENCY],
               figures[LATENCY] / best->figures[LATENCY]);
    if (!best || wanted->full)
        printf("%18.2f", figures[AVERAGE]);
    if (wanted->full)
        printf("%18.2f%18.2f%12d", figures[MINIMUM], figures[MAXIMUM], row->iterations);
    if (wanted->percentiles)
        printf("%12.2f%12.2f%12.2f", figures[P50], figures[P95], figures[P99]);
    if (wanted->form != BLOCKING)
        printf("%12.1f", figures[OVERLAP]);
    if (wanted->check)
        printf("%12s", row->wrong ? "Fail" : "Pass");
    if (*row->why.text)
        printf("  %s: %s (%s)\n", row->label.text, row->ran.text, row->why.text);
    else
        printf("  %s\n", row->ran.text);
}

static int fastest_first(const void *left, const void *right)
{
    const result *a = left, *b = right;
    if (a->refusal || b->refusal)
        return (a->refusal != NULL) - (b->refusal != NULL);
    return (a->figures[LATENCY] > b->figures[LATENCY]) -
           (a->figures[LATENCY] < b->figures[LATENCY]);
}

static int column_width(const result *row)
{
    return more(12, (int)strlen(row->label.text) + 2);
}

static void print_columns(const result *rows, int count, const result *ranking, bool with_heading)
{
    if (with_heading) {
        printf("# Latency (us) of the slowest rank\n%-10s", "# Size");
        for (int i = 0; i < count; i++)
            printf("%*s", column_width(&rows[i]), rows[i].label.text);
        puts("  Fastest, and its lead");
    }
    printf("%-10zu", rows->bytes);
    for (int i = 0; i < count; i++) {
        if (rows[i].refusal)
            printf("%*s", column_width(&rows[i]), "-");
        else
            printf("%*.2f", column_width(&rows[i]), rows[i].figures[LATENCY]);
    }
    if (!ranking[1].refusal)
        printf("  %s %.2fx", ranking[0].label.text,
               ranking[1].figures[LATENCY] / ranking[0].figures[LATENCY]);
    else
        printf("  (%s: %s)", ranking[1].label.text, ranking[1].refusal);
    putchar('\n');
}

void print_rows(const options *wanted, const result *rows, int count, bool with_heading)
{
    static bool in_columns;
    size_t bytes = (size_t)count * sizeof *rows;
    result *ranking = memcpy(needed(malloc(bytes)), rows, bytes);
    qsort(ranking, (size_t)count, sizeof *rows, fastest_first);
    /* The variants differ from size to size, so they have no columns. */
    if (with_heading)
        in_columns = count > 1 && count <= MOST_COLUMNS && wanted->form == BLOCKING &&
                     !wanted->full && !wanted->percentiles && !wanted->check &&
                     !strcasestr(wanted->algorithms, "variants");
    if (in_columns) {
        print_columns(rows, count, ranking, with_heading);
    } else {
        if (with_heading)
            print_detail_heading(wanted, count > 1);
        else if (count > 1)
            putchar('\n');
        for (int i = 0; i < count; i++)
            print_details(wanted, &ranking[i], count > 1 ? ranking : NULL);
    }
    fflush(stdout);
    free(ranking);
}
