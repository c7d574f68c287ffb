/* A report's pictures, in SVG. */
#ifndef TOOLS_COLLINFO_REPORT_PICTURES_H
#define TOOLS_COLLINFO_REPORT_PICTURES_H

#include "runtime/report/report_words.h"

/* These draw nothing if the report lacks the figures. */
void draw_time_by_size(FILE *page, const report *read);
void draw_waiting_by_rank(FILE *page, const report *read);

#endif
