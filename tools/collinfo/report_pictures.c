#include "tools/collinfo/report_pictures.h"

#include "tools/collinfo/html_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 170, CELL_WIDTH = 72, CELL_HEIGHT = 28, MOST_NAMES = 66 };
/* The columns are for 0 bytes, and then for up to 8, 64, 512 and so on. */
enum { SIZE_COLUMNS = 22, BITS_A_COLUMN = 3 };
enum { STRIP_WIDTH = 760, STRIP_HEIGHT = 44, STRIP_GAP = 22, WIDEST_RANK = 60, MOST_NODES = 64 };

typedef struct size_grid {
    phrase names[MOST_NAMES];
    double seconds[MOST_NAMES][SIZE_COLUMNS], most;
    int count, first_column, last_column;
} size_grid;

static int column_of(json_int_t bytes)
{
    int column = bytes > 0;
    while (column && column < SIZE_COLUMNS - 1 && (bytes - 1) >> column * BITS_A_COLUMN)
        column++;
    return column;
}

static void add_to_grid(size_grid *grid, const report_row *row)
{
    phrase name = call_name(&row->call);
    int line = 0, column = column_of(row->bytes > 0 ? row->bytes : row->call.max_bytes);
    while (line < grid->count && strcmp(grid->names[line].text, name.text) != 0)
        line++;
    if (line == MOST_NAMES)
        return;
    grid->names[line] = name;
    grid->count = more(grid->count, line + 1);
    grid->most = fmax(grid->most, grid->seconds[line][column] += row->seconds);
    grid->first_column = fewer(grid->first_column, column);
    grid->last_column = more(grid->last_column, column);
}

static void put_label(FILE *page, double y, const char *text)
{
    fprintf(page, "<text x=\"%d\" y=\"%.0f\" text-anchor=\"end\">", LABEL_WIDTH - 8, y);
    put_text(page, text);
    fputs("</text>\n", page);
}

static void draw_cell(FILE *page, int x, int y, double seconds, double most)
{
    /* The square root keeps small times visible. */
    double depth = sqrt(seconds / most);
    fprintf(page,
            "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" "
            "fill-opacity=\"%.2f\"/>",
            seconds > 0 ? "working" : "empty", x + 1, y + 1, CELL_WIDTH - 2, CELL_HEIGHT - 2,
            seconds > 0 ? fmax(0.1, depth) : 1);
    if (seconds > 0)
        fprintf(page, "<text%s x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                depth > 0.75 ? " class=\"light\"" : "", x + CELL_WIDTH / 2, y + CELL_HEIGHT - 10,
                seconds_text(seconds).text);
}

void draw_time_by_size(FILE *page, const report *read)
{
    size_grid grid = {.first_column = SIZE_COLUMNS};
    for (size_t i = 0; i < read->row_count && read->rows[i].seconds > 0; i++)
        add_to_grid(&grid, &read->rows[i]);
    if (!grid.count)
        return;
    fprintf(page,
            "<h2>Time by collective and size</h2>\n<div class=\"wide\"><svg width=\"%d\" "
            "height=\"%d\" role=\"img\" aria-label=\"Time by collective and size\">\n",
            LABEL_WIDTH + (grid.last_column - grid.first_column + 1) * CELL_WIDTH,
            (grid.count + 1) * CELL_HEIGHT);
    put_label(page, CELL_HEIGHT - 10, "up to");
    for (int line = 0; line < grid.count; line++)
        put_label(page, (line + 2) * CELL_HEIGHT - 10, grid.names[line].text);
    for (int column = grid.first_column; column <= grid.last_column; column++) {
        int x = LABEL_WIDTH + (column - grid.first_column) * CELL_WIDTH;
        fprintf(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                x + CELL_WIDTH / 2, CELL_HEIGHT - 10,
                bytes_text(column ? ldexp(1, fewer(column * BITS_A_COLUMN, 62)) : 0).text);
        for (int line = 0; line < grid.count; line++)
            draw_cell(page, x, (line + 1) * CELL_HEIGHT, grid.seconds[line][column], grid.most);
    }
    fputs("</svg></div>\n", page);
}

static double seconds_at(const json_t *node, const char *key, size_t index)
{
    return fmax(0, json_number_value(json_array_get(json_object_get(node, key), index)));
}

static size_t ranks_of(const json_t *node)
{
    return json_array_size(json_object_get(node, "ranks"));
}

static double most_of(const json_t *node, const char *key)
{
    double most = 0;
    for (size_t i = 0; i < ranks_of(node); i++)
        most = fmax(most, seconds_at(node, key, i));
    return most;
}

/* Picks the nodes to show: if there are too many, those that have kept others waiting longest. */
static size_t choose_nodes(const json_t *nodes, const json_t *shown[MOST_NODES])
{
    double late[MOST_NODES];
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        size_t place = smaller(i, MOST_NODES - 1);
        for (size_t other = 0; i >= MOST_NODES && other < MOST_NODES; other++)
            place = late[other] < late[place] ? other : place;
        double seconds = most_of(json_array_get(nodes, i), "late_seconds");
        if (i < MOST_NODES || seconds > late[place]) {
            shown[place] = json_array_get(nodes, i);
            late[place] = seconds;
        }
    }
    return smaller(json_array_size(nodes), MOST_NODES);
}

static void draw_node(FILE *page, const json_t *node, double bottom, double pitch, double most)
{
    enum { LEAST_LABEL_PITCH = 44 };
    const char *host = json_string_value(json_object_get(node, "host"));
    put_label(page, bottom - 4, printable(host ? host : "").text);
    fprintf(page, "<rect class=\"empty\" x=\"%d\" y=\"%.0f\" width=\"%.1f\" height=\"%d\"/>\n",
            LABEL_WIDTH, bottom - STRIP_HEIGHT, pitch * (double)ranks_of(node), STRIP_HEIGHT);
    for (size_t i = 0; i < ranks_of(node); i++) {
        json_int_t rank = json_integer_value(json_array_get(json_object_get(node, "ranks"), i));
        double x = LABEL_WIDTH + pitch * (double)i,
               seconds[] = {seconds_at(node, "waiting_seconds", i),
                            seconds_at(node, "late_seconds", i)};
        fprintf(page, "<g><title>rank %lld waited %s, and kept another waiting for %s</title>",
                rank, seconds_text(seconds[0]).text, seconds_text(seconds[1]).text);
        for (int bar = 0; bar < 2; bar++) {
            double height = STRIP_HEIGHT * seconds[bar] / most;
            fprintf(page,
                    "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
                    bar ? "late" : "waiting", x + pitch * (0.1 + 0.4 * bar), bottom - height,
                    0.4 * pitch, height);
        }
        if (i % (size_t)ceil(LEAST_LABEL_PITCH / pitch) == 0)
            fprintf(page, "<text x=\"%.1f\" y=\"%.0f\" text-anchor=\"middle\">%lld</text>",
                    x + pitch / 2, bottom + 13, rank);
        fputs("</g>\n", page);
    }
}

void draw_waiting_by_rank(FILE *page, const report *read)
{
    const json_t *nodes = json_object_get(read->document, "by_node"), *shown[MOST_NODES] = {0};
    size_t count = choose_nodes(nodes, shown), widest = 1;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        widest = larger(widest, ranks_of(shown[i]));
        most = fmax(most,
                    fmax(most_of(shown[i], "waiting_seconds"), most_of(shown[i], "late_seconds")));
    }
    if (most == 0)
        return;
    fprintf(page,
            "<h2>Waiting by rank and node</h2>\n<p class=\"note\"><span class=\"waiting\">&#9632;"
            "</span> the rank waited, <span class=\"late\">&#9632;</span> it kept another waiting. "
            "A full bar is %s.",
            seconds_text(most).text);
    if (count < json_array_size(nodes))
        fprintf(page, " Of %zu nodes, these %zu were the latest.", json_array_size(nodes), count);
    double pitch = fmin(WIDEST_RANK, STRIP_WIDTH / (double)widest);
    fprintf(page,
            "</p>\n<div class=\"wide\"><svg width=\"%.0f\" height=\"%zu\" role=\"img\" "
            "aria-label=\"Waiting by rank and node\">\n",
            LABEL_WIDTH + pitch * (double)widest + STRIP_GAP, count * (STRIP_HEIGHT + STRIP_GAP));
    for (size_t i = 0; i < count; i++)
        draw_node(page, shown[i], (double)(i * (STRIP_HEIGHT + STRIP_GAP) + STRIP_HEIGHT), pitch,
                  most);
    fputs("</svg></div>\n", page);
}
