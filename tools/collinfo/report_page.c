#include "tools/collinfo/report_page.h"

#include "tools/collinfo/html_text.h"
#include "tools/collinfo/report_pictures.h"

#include <math.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>libcoll report</title>\n<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;\n"
    "       max-width: 72em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.5em; margin-bottom: 0 } h2 { font-size: 1.1em; margin-top: 1.8em }\n"
    "section + section { border-top: 2px solid #ccc; margin-top: 3em }\n"
    "p { margin: .4em 0 } small, .note { color: #595959; font-size: .87em }\n"
    ".verdict { border-left: 4px solid #0072b2; background: #eef6fb; padding: .6em 1em }\n"
    ".wide { overflow-x: auto } table { border-collapse: collapse; overflow-wrap: normal }\n"
    "th, td { padding: .3em .6em; border-bottom: 1px solid #ddd; text-align: left;\n"
    "         vertical-align: top }\n"
    ".figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    "svg text { font-size: 12px; fill: #1b1b1b } svg .light { fill: #fff }\n"
    ".working { fill: #0072b2; color: #0072b2 } .waiting { fill: #e69f00; color: #e69f00 }\n"
    ".late { fill: #9c1f5f; color: #9c1f5f } .empty { fill: #f3f3f3 }\n"
    "</style>\n";

static void put_element(FILE *page, const char *tag, const char *style_class, const char *text)
{
    fprintf(page, "<%s%s%s%s>", tag, *style_class ? " class=\"" : "", style_class,
            *style_class ? "\"" : "");
    put_text(page, text);
    fprintf(page, "</%s>", tag);
}

static void put_figure(FILE *page, phrase figure)
{
    put_element(page, "td", "figure", figure.text);
}

/* A heading that begins with a space marks a column of numbers, which is aligned right. */
static void begin_table(FILE *page, const char *const *headings, size_t count)
{
    fputs("<div class=\"wide\"><table>\n<tr>", page);
    for (size_t i = 0; i < count; i++)
        put_element(page, "th", headings[i][0] == ' ' ? "figure" : "", headings[i]);
    fputc('\n', page);
}

static void end_table(FILE *page)
{
    fputs("</table></div>\n", page);
}

static void note_hidden_rows(FILE *page, size_t shown, size_t count)
{
    if (shown < count)
        fprintf(page, "<p class=\"note\">%zu of %zu rows; --all shows the rest.</p>\n", shown,
                count);
}

static void put_bar(FILE *page, const report_row *row, double longest)
{
    enum { WIDTH = 140 };
    double whole = longest > 0 ? WIDTH * fmax(row->seconds, 0) / longest : 0,
           waiting = longest > 0 ? fmin(whole, WIDTH * fmax(row->waiting, 0) / longest) : 0;
    fprintf(page,
            "<td><svg width=\"%d\" height=\"14\" aria-hidden=\"true\"><rect class=\"working\" "
            "width=\"%.1f\" height=\"14\"/><rect class=\"waiting\" x=\"%.1f\" width=\"%.1f\" "
            "height=\"14\"/></svg></td>",
            WIDTH, whole - waiting, whole - waiting, waiting);
}

static void put_row(FILE *page, const report *read, const report_row *row)
{
    fputs("<tr><td>", page);
    put_element(page, "b", "", call_name(&row->call).text);
    fputs("<br>", page);
    put_element(page, "small", "", communicator_name(&row->call).text);
    fputs("</td>", page);
    put_figure(page, row_bytes_text(row));
    fprintf(page, "<td class=\"figure\">%lld</td>", row->calls);
    put_figure(page, seconds_text(row->seconds));
    put_figure(page, share_text(row->seconds, read->run_seconds));
    put_figure(page, share_text(row->waiting, row->seconds));
    put_bar(page, row, read->rows->seconds);
    fputs("<td>", page);
    put_text(page, printable(row->algorithm).text);
    fputs(": ", page);
    put_text(page, printable(row->why).text);
    sentence site;
    for (size_t i = 0; (site = site_text(row, i)).text[0]; i++) {
        fputs("<br>", page);
        put_element(page, "small", "", site.text);
    }
    fputs("</td>\n", page);
}

static void put_calls(FILE *page, const report *read, size_t wanted)
{
    static const char *const headings[] = {
        "collective", " bytes",   " calls", " time",
        " of run",    " waiting", "",       "algorithm, and call sites"};
    size_t shown = report_rows_to_show(read, wanted);
    if (!shown)
        return;
    fputs("<h2>The costliest calls</h2>\n<p class=\"note\"><span class=\"working\">&#9632;</span> "
          "in the collective, <span class=\"waiting\">&#9632;</span> waiting for a late rank</p>\n",
          page);
    begin_table(page, headings, LENGTH(headings));
    for (size_t i = 0; i < shown; i++)
        put_row(page, read, &read->rows[i]);
    end_table(page);
    note_hidden_rows(page, shown, read->row_count);
}

static void put_io(FILE *page, const report *read, size_t wanted)
{
    size_t shown = report_io_rows_to_show(read, wanted);
    if (!shown)
        return;
    fputs("<h2>MPI-IO</h2>\n<div class=\"wide\"><table>\n", page);
    for (size_t line = 0; line <= shown; line++) {
        fputs("<tr>", page);
        for (int column = 0; column < IO_COLUMNS; column++)
            put_element(page, line ? "td" : "th", column < IO_COLUMNS - 1 ? "figure" : "",
                        line ? io_cell(read, &read->io_rows[line - 1], column).text
                             : io_headings[column]);
        fputc('\n', page);
    }
    end_table(page);
    note_hidden_rows(page, shown, read->io_row_count);
}

static void put_savings(FILE *page, const report *read, size_t wanted)
{
    static const char *const headings[] = {"collective", " up to", "communicator", "",
                                           " time",      " +/-",   " of run"};
    size_t shown = report_savings_to_show(read, wanted);
    if (!shown)
        return;
    fputs("<h2>What is saved, by call</h2>\n", page);
    begin_table(page, headings, LENGTH(headings));
    for (const report_saving *row = read->savings; row < read->savings + shown; row++) {
        fputs("<tr>", page);
        put_element(page, "td", "", call_name(&row->call).text);
        put_figure(page,
                   row->call.max_bytes ? bytes_text((double)row->call.max_bytes) : (phrase){"-"});
        put_element(page, "td", "", communicator_name(&row->call).text);
        put_element(page, "td", "", row->seconds >= 0 ? "saves" : "loses");
        put_figure(page, seconds_text(fabs(row->seconds)));
        put_figure(page, seconds_text(row->uncertainty));
        put_figure(page, share_text(fabs(row->seconds), read->rival_run_seconds));
        fputc('\n', page);
    }
    end_table(page);
}

void page_begin(FILE *page)
{
    fputs(head, page);
}

static void put_summary_table(FILE *page, const summary_table *sums)
{
    fputs("<div class=\"wide\"><table>\n", page);
    for (size_t line = 0; line <= sums->rows; line++) {
        fputs("<tr>", page);
        for (int column = 0; column < sums->columns; column++)
            put_element(page, line ? "td" : "th",
                        summary_table_has_figures(sums, column) ? "figure" : "",
                        summary_table_text(sums, line, column).text);
        fputc('\n', page);
    }
    end_table(page);
}

void page_add_summary(FILE *page, const summary_table *times, const accounts *site,
                      size_t jobs_shown)
{
    fputs("<section>\n<h1>Collectives by program</h1>\n", page);
    put_summary_table(page, times);
    for (grouping by = 0; by < GROUPINGS; by++) {
        summary_table hours = accounts_table(site, by);
        fprintf(page, "<h2>Core-hours by %s</h2>\n", hours.headings[0]);
        put_summary_table(page, &hours);
    }
    put_element(page, "p", "note", accounts_caption(site).text);
    fprintf(page,
            "<p class=\"note\">Below are the %zu jobs with the most time in collectives.</p>\n"
            "</section>\n",
            jobs_shown);
}

void page_add_report(FILE *page, const report *read, const char *path, size_t rows)
{
    fputs("<section>\n", page);
    put_element(page, "h1", "", printable(read->program).text);
    put_element(page, "p", "note", printable(basename(path)).text);
    if (read->rival)
        put_element(page, "p", "verdict", report_verdict(read).text);
    sentence line;
    for (size_t i = 0; (line = report_opening(read, i)).text[0]; i++)
        put_element(page, "p", "", line.text);
    draw_time_by_size(page, read);
    draw_waiting_by_rank(page, read);
    put_calls(page, read, rows);
    put_io(page, read, rows);
    put_savings(page, read, rows);
    fputs("</section>\n", page);
}

void page_end(FILE *page)
{
    fputs("</html>\n", page);
}
