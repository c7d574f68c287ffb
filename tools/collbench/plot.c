/* The results as SVG: for each collective a panel of latency over size, both logarithmic. */
#include "tools/collbench/collbench.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 1080, PANEL = 440, LEFT = 80, RIGHT = 660, TOP = 50, BOTTOM = 380, MOST_LINES = 16 };

/* These colours can be told apart with any colour vision. Lines that reuse one are dashed. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#888888"};

typedef struct panel {
    FILE *file;
    const result *first, *end;
    double least, most; /* the ends of the latency axis */
    const char *lines[MOST_LINES];
    int line_count;
} panel;

static double x_of(const panel *view, size_t bytes)
{
    double from = log2(fmax(0.5, (double)view->first->bytes)),
           to = log2(fmax(0.5, (double)view->end[-1].bytes));
    return LEFT + (RIGHT - LEFT) *
                      (to > from ? (log2(fmax(0.5, (double)bytes)) - from) / (to - from) : 0.5);
}

static double y_of(const panel *view, double latency)
{
    return BOTTOM - (BOTTOM - TOP) * log(latency / view->least) / log(view->most / view->least);
}

static bool is_line(const panel *view, const result *row)
{
    return name_find(row->label.text, view->lines, view->line_count) >= 0;
}

/* How far a row is behind the best of its size. */
static double lag_of(const panel *view, const result *row)
{
    double lag = 1;
    for (const result *other = view->first; other < view->end; other++)
        if (other->bytes == row->bytes && !other->refusal)
            lag = fmax(lag, row->figures[LATENCY] / other->figures[LATENCY]);
    return lag;
}

/* Picks the algorithms to draw: if there are too many, those that come nearest to winning at some
 * size. Returns whether all fit. */
static bool choose_lines(panel *view)
{
    for (;;) {
        const result *next = NULL;
        for (const result *row = view->first; row < view->end; row++)
            if (!row->refusal && !is_line(view, row) &&
                (!next || lag_of(view, row) < lag_of(view, next)))
                next = row;
        if (!next || view->line_count == MOST_LINES)
            return !next;
        view->lines[view->line_count++] = next->label.text;
    }
}

static void draw_axes(panel *view)
{
    view->least = INFINITY;
    for (const result *row = view->first; row < view->end; row++) {
        if (!row->refusal && is_line(view, row)) {
            view->least = fmin(view->least, row->figures[LATENCY] / 1.5);
            view->most = fmax(view->most, row->figures[LATENCY] * 1.5);
        }
    }
    static const double steps[] = {1, 2, 5};
    for (int power = -3; power < 9; power++) {
        for (size_t i = 0; i < LENGTH(steps); i++) {
            double tick = steps[i] * pow(10, power), y = y_of(view, tick);
            if (tick >= view->least && tick <= view->most)
                fprintf(view->file,
                        "<path d='M%d %.1fH%d' stroke='%s'/><text x='%d' y='%.1f' "
                        "text-anchor='end'>%g</text>\n",
                        LEFT, y, RIGHT, i ? "#eee" : "#ccc", LEFT - 8, y + 4, tick);
        }
    }
    double last = 0;
    for (const result *row = view->first; row < view->end; row++) {
        double x = x_of(view, row->bytes);
        if (x < last + 48)
            continue;
        last = x;
        fprintf(view->file,
                "<path d='M%.1f %dV%d' stroke='#eee'/><text x='%.1f' y='%d' "
                "text-anchor='middle'>%s</text>\n",
                x, TOP, BOTTOM, x, BOTTOM + 20, size_text(row->bytes).text);
    }
    fprintf(view->file,
            "<path d='M%d %dV%dH%d' fill='none' stroke='#444'/>\n"
            "<text x='%d' y='%d' text-anchor='middle'>bytes</text>\n"
            "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>latency "
            "(&#181;s), lower is better</text>\n",
            LEFT, TOP, BOTTOM, RIGHT, (LEFT + RIGHT) / 2, BOTTOM + 42, (TOP + BOTTOM) / 2);
}

static void draw_line(const panel *view, int line)
{
    const char *colour = colours[line % (int)LENGTH(colours)];
    int y = TOP + 10 + 20 * line;
    fprintf(view->file, "<text x='%d' y='%d'>%s</text>\n", RIGHT + 58, y + 4, view->lines[line]);
    fprintf(view->file,
            "<g fill='%s'><path fill='none' stroke='%s' stroke-width='2' stroke-dasharray='%s' "
            "d='M%d %dh30",
            colour, colour, line < (int)LENGTH(colours) ? "none" : "6 4", RIGHT + 20, y);
    char move = 'M';
    for (const result *row = view->first; row < view->end; row++) {
        if (!row->refusal && strcmp(row->label.text, view->lines[line]) == 0) {
            fprintf(view->file, "%c%.1f %.1f", move, x_of(view, row->bytes),
                    y_of(view, row->figures[LATENCY]));
            move = 'L';
        }
    }
    fputs("'/>\n", view->file);
    for (const result *row = view->first; row < view->end; row++)
        if (!row->refusal && strcmp(row->label.text, view->lines[line]) == 0)
            fprintf(view->file,
                    "<circle cx='%.1f' cy='%.1f' r='3'><title>%s: %.2f</title></circle>\n",
                    x_of(view, row->bytes), y_of(view, row->figures[LATENCY]), row->ran.text,
                    row->figures[LATENCY]);
    fputs("</g>\n", view->file);
}

void write_plot(FILE *file, const options *wanted, const communicator *world, const results *all)
{
    const result *end = all->rows + all->count;
    int panels = 0;
    for (const result *row = all->rows; row < end; row++)
        panels += row == all->rows || row->kind != row[-1].kind;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, PANEL * panels);
    const result *row = all->rows;
    for (int index = 0; index < panels; index++) {
        panel view = {file, row};
        while (row < end && row->kind == view.first->kind)
            row++;
        view.end = row;
        bool complete = choose_lines(&view);
        fprintf(file,
                "<g transform='translate(0 %d)'><text x='%d' y='30' font-size='17'>%s, %s, "
                "%s%s</text>\n",
                PANEL * index, LEFT, collective_names[view.first->kind], form_names[wanted->form],
                communicator_text(world).text, complete ? "" : " (the leading algorithms)");
        draw_axes(&view);
        for (int line = view.line_count - 1; line >= 0; line--)
            draw_line(&view, line);
        fputs("</g>\n", file);
    }
    fputs("</svg>\n", file);
}
