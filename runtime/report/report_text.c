#include "runtime/report/report_text.h"

#include "runtime/report/report_words.h"

#include <math.h>
#include <string.h>

/* One call of fprintf a line, so that other ranks' output cannot get into it. */
#define LINE(to, format, ...) fprintf((to)->stream, "%s" format "\n", (to)->prefix, __VA_ARGS__)

enum { ROWS_WITH_SITES = 5 };

typedef struct widths {
    int name, communicator, algorithm;
} widths;

static void widen(widths *wide, const report_call *call, const char *algorithm_text)
{
    wide->name = more(wide->name, (int)strlen(call_name(call).text));
    wide->communicator = more(wide->communicator, (int)strlen(communicator_name(call).text));
    wide->algorithm = more(wide->algorithm, (int)strlen(printable(algorithm_text).text));
}

static widths header_widths(void)
{
    return (widths){strlen("collective"), strlen("communicator"), strlen("algorithm")};
}

static void print_hidden_rows(const report_printer *to, size_t count, double seconds)
{
    if (count)
        LINE(to, "%9s in %zu more row%s, which %s shows", seconds_text(seconds).text, count,
             count == 1 ? "" : "s", to->all_rows_option);
}

static void print_rest(const report *read, const report_printer *to, size_t shown)
{
    double seconds = 0;
    for (size_t i = shown; i < read->row_count; i++)
        seconds += fmax(read->rows[i].seconds, 0);
    print_hidden_rows(to, read->row_count - shown, seconds);
}

static void print_io_line(const report_printer *to, const char *const cells[IO_COLUMNS])
{
    LINE(to, "%9s %6s %9s %9s %9s %11s  %s", cells[0], cells[1], cells[2], cells[3], cells[4],
         cells[5], cells[6]);
}

static void print_io(const report *read, const report_printer *to)
{
    size_t shown = report_io_rows_to_show(read, to->rows);
    if (shown)
        print_io_line(to, io_headings);
    for (size_t i = 0; i < shown; i++) {
        phrase cells[IO_COLUMNS];
        const char *texts[IO_COLUMNS];
        for (int column = 0; column < IO_COLUMNS; column++) {
            cells[column] = io_cell(read, &read->io_rows[i], column);
            texts[column] = cells[column].text;
        }
        print_io_line(to, texts);
    }
    double rest = 0;
    for (size_t i = shown; i < read->io_row_count; i++)
        rest += read->io_rows[i].seconds;
    print_hidden_rows(to, read->io_row_count - shown, rest);
}

void report_print_calls(const report *read, const report_printer *to)
{
    sentence line;
    for (size_t i = 0; (line = report_opening(read, i)).text[0]; i++)
        LINE(to, "%s", line.text);
    size_t shown = report_rows_to_show(read, to->rows);
    widths wide = header_widths();
    for (const report_row *row = read->rows; row < read->rows + shown; row++)
        widen(&wide, &row->call, row->algorithm);
    if (shown)
        LINE(to, "%9s %6s %7s %9s %9s  %-*s %9s  %-*s  %-*s  %s", "time", "of run", "waiting",
             "calls", "a call", wide.name, "collective", "bytes", wide.communicator, "communicator",
             wide.algorithm, "algorithm", "why");
    for (const report_row *row = read->rows; row < read->rows + shown; row++) {
        /* The mean time of one call. A row's time is a mean over all of the job's ranks, of which
         * only the communicator's were in each call. */
        double each = row->calls <= 0 || row->seconds < 0 ? UNKNOWN
                      : row->call.ranks && !read->is_unfinished
                          ? row->seconds * read->ranks / row->call.ranks / (double)row->calls
                          : row->seconds / (double)row->calls;
        LINE(to, "%9s %6s %7s %9lld %9s  %-*s %9s  %-*s  %-*s  %s", seconds_text(row->seconds).text,
             share_text(row->seconds, read->run_seconds).text,
             share_text(row->waiting, row->seconds).text, row->calls, seconds_text(each).text,
             wide.name, call_name(&row->call).text, row_bytes_text(row).text, wide.communicator,
             communicator_name(&row->call).text, wide.algorithm, printable(row->algorithm).text,
             printable(row->why).text);
        bool has_sites = to->rows || row < read->rows + ROWS_WITH_SITES;
        for (size_t i = 0; has_sites && (line = site_text(row, i)).text[0]; i++)
            LINE(to, "%12s%s", "", line.text);
    }
    print_rest(read, to, shown);
    print_io(read, to);
}

void report_print_comparison(const report *read, const report_printer *to)
{
    if (!read->rival)
        return;
    LINE(to, "%s", report_verdict(read).text);
    size_t shown = report_savings_to_show(read, to->rows);
    widths wide = header_widths();
    for (const report_saving *row = read->savings; row < read->savings + shown; row++)
        widen(&wide, &row->call, "");
    if (shown)
        LINE(to, "%15s %9s %6s  %-*s %9s  %s", "", "+/-", "of run", wide.name, "collective",
             "up to", "communicator");
    for (const report_saving *row = read->savings; row < read->savings + shown; row++)
        LINE(to, "%s %9s %9s %6s  %-*s %9s  %s", row->seconds >= 0 ? "saves" : "loses",
             seconds_text(fabs(row->seconds)).text, seconds_text(row->uncertainty).text,
             share_text(fabs(row->seconds), read->rival_run_seconds).text, wide.name,
             call_name(&row->call).text,
             row->call.max_bytes ? bytes_text((double)row->call.max_bytes).text : "-",
             communicator_name(&row->call).text);
}
