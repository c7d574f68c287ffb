/* Writes reports as one HTML page, with nothing to fetch and no script, for collinfo report --html.
 * Call page_begin, then the page_add_* functions in the order of the page, and then page_end. They
 * do not check for write errors. */
#ifndef TOOLS_COLLINFO_REPORT_PAGE_H
#define TOOLS_COLLINFO_REPORT_PAGE_H

#include "tools/collinfo/accounts.h"

void page_begin(FILE *page);
void page_add_summary(FILE *page, const summary_table *times, const accounts *site,
                      size_t jobs_shown);
void page_add_report(FILE *page, const report *read, const char *path, size_t rows);
void page_end(FILE *page);

#endif
