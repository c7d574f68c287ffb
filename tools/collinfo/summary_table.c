#include "tools/collinfo/summary_table.h"

#include "runtime/report/report_words.h"

#include <string.h>

phrase summary_table_text(const summary_table *sums, size_t line, int column)
{
    return line ? sums->cell(sums->sums, line - 1, column) : printable(sums->headings[column]);
}

bool summary_table_has_figures(const summary_table *sums, int column)
{
    return column > 0 && !(sums->ends_with_words && column == sums->columns - 1);
}

void summary_table_print(const summary_table *sums)
{
    int widths[MOST_SUMMARY_COLUMNS] = {0};
    for (size_t line = 0; line <= sums->rows; line++)
        for (int column = 0; column < sums->columns; column++)
            widths[column] =
                more(widths[column], (int)strlen(summary_table_text(sums, line, column).text));
    for (size_t line = 0; line <= sums->rows; line++)
        for (int column = 0; column < sums->columns; column++) {
            bool is_last = column == sums->columns - 1;
            int width = summary_table_has_figures(sums, column) ? widths[column]
                        : is_last                               ? 0
                                                                : -widths[column];
            printf("%*s%s", width, summary_table_text(sums, line, column).text,
                   is_last ? "\n" : "  ");
        }
}
