/* Reads a JSON file in bounded memory, for report.c and for the job that claims a report's file.
 * Any user may have written the file, so nothing about its length or contents is trusted. */
#ifndef RUNTIME_REPORT_JSON_FILE_H
#define RUNTIME_REPORT_JSON_FILE_H

#include "support/status.h"

#include <jansson.h>
#include <stdio.h>

/* Fails without parsing if the file is longer than a report may be, or holds more values than a
 * report of that length could. The caller releases the document. */
coll_status json_file_read(FILE *file, json_t **document);

#endif
