/* Writes a line of CSV for each job, for collinfo report --csv, so that a site can join the reports
 * with its batch system's records. A figure that a report lacks is left empty. */
#ifndef TOOLS_COLLINFO_JOB_CSV_H
#define TOOLS_COLLINFO_JOB_CSV_H

#include "runtime/report/report.h"

void job_csv_print_headings(void);
void job_csv_print(const report *read, const char *path);

#endif
