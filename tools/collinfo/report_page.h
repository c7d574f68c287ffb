/* Reports as one page of HTML, with nothing to fetch and no script. */
#ifndef TOOLS_COLLINFO_REPORT_PAGE_H
#define TOOLS_COLLINFO_REPORT_PAGE_H

#include "tools/collinfo/site_summary.h"

void page_begin(FILE *page);
void page_add_summary(FILE *page, const site_summary *site, size_t jobs_shown);
void page_add_report(FILE *page, const report *read, const char *path, size_t rows);
void page_end(FILE *page);

#endif
