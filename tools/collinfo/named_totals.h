/* A growing list of totals that are found by name, such as one for each program or user, for the
 * sums of collinfo report. Start with a zeroed list. Each total must begin with a phrase, which
 * receives its printable name. */
#ifndef TOOLS_COLLINFO_NAMED_TOTALS_H
#define TOOLS_COLLINFO_NAMED_TOTALS_H

#include "runtime/report/report_words.h"

typedef struct named_totals {
    void *totals;
    size_t count;
    json_t *places; /* maps a name to its index in `totals` */
} named_totals;

/* Sets *index to the place of the name's total, which is `bytes` long and zeroed if new. Adding may
 * move the totals. Returns false if out of memory. */
bool named_totals_find_or_add(named_totals *list, const char *name, size_t bytes, size_t *index);
/* Nothing may be found or added after sorting. */
void named_totals_sort(named_totals *list, size_t bytes,
                       int (*compare)(const void *, const void *));
void named_totals_free(named_totals *list);

#endif
