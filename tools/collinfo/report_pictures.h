/* Draws a report's charts as inline SVG, for report_page.c. They use the CSS classes that
 * page_begin has written. */
#ifndef TOOLS_COLLINFO_REPORT_PICTURES_H
#define TOOLS_COLLINFO_REPORT_PICTURES_H

#include "runtime/report/report_words.h"

/* Both functions draw nothing if the report lacks the figures. */
void draw_time_by_size(FILE *page, const report *read);
void draw_waiting_by_rank(FILE *page, const report *read);

#endif
