/* A table of sums over many reports, described once so that collinfo report can print it as text
 * and report_page.c can put it on a page. It points at the sums, which must outlive it. */
#ifndef TOOLS_COLLINFO_SUMMARY_TABLE_H
#define TOOLS_COLLINFO_SUMMARY_TABLE_H

#include "support/text/text.h"

enum { MOST_SUMMARY_COLUMNS = 9 };

typedef struct summary_table {
    const char *headings[MOST_SUMMARY_COLUMNS];
    int columns;
    bool ends_with_words; /* the last column holds words like the first, and not figures */
    size_t rows;
    const void *sums;
    phrase (*cell)(const void *sums, size_t row, int column);
} summary_table;

/* The text in a line of the table. Line 0 has the headings, and line `rows` is the last. */
phrase summary_table_text(const summary_table *sums, size_t line, int column);
bool summary_table_has_figures(const summary_table *sums, int column);
void summary_table_print(const summary_table *sums);

#endif
