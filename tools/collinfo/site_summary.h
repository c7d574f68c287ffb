/* Sums up where the time of many reports went, by program, for collinfo report. Start with a zeroed
 * site_summary, add each report, and then take its table. It keeps no pointer into a report. */
#ifndef TOOLS_COLLINFO_SITE_SUMMARY_H
#define TOOLS_COLLINFO_SITE_SUMMARY_H

#include "tools/collinfo/named_totals.h"
#include "tools/collinfo/summary_table.h"

typedef struct site_summary {
    named_totals programs;
} site_summary;

/* Returns false if out of memory. */
bool site_summary_add(site_summary *site, const report *read);
/* Has the costliest program first. Nothing may be added afterwards. */
summary_table site_summary_table(site_summary *site);
void site_summary_free(site_summary *site);

#endif
