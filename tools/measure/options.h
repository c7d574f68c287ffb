/* Parses the values of the options that the measuring tools share: -m and --mpi. A function that
 * fails leaves its message in coll_error_message(). */
#ifndef TOOLS_MEASURE_OPTIONS_H
#define TOOLS_MEASURE_OPTIONS_H

#include "tools/common/arguments.h"

enum { MOST_SIZES = 128 };

typedef struct size_list {
    size_t sizes[MOST_SIZES];
    int count;
} size_list;

/* Parses a list of sizes and ranges, and sorts the result. "MIN:MAX" doubles, and "MIN:MAX:4" takes
 * larger steps. As in OSU, a lone number is a maximum; "4K," and "4K:4K" are that size alone. */
coll_status sizes_parse(const char *text, size_list *list);
/* Parses one of the names that backend_select() takes. */
coll_status mpi_parse(const char *text, const char **mpi);

#endif
