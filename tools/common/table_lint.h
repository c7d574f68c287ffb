/* Finds the rules of a valid table that can never decide a call, for collinfo check: those that no
 * team or size matches, and those that an earlier rule hides. */
#ifndef TOOLS_COMMON_TABLE_LINT_H
#define TOOLS_COMMON_TABLE_LINT_H

#include "tuning/table.h"

typedef void lint_warner(int number, const char *text, void *context);
/* Warns once for each such rule, in the file's order. Fails only for lack of memory. */
coll_status table_lint(const table *loaded, lint_warner *warn, void *context);

#endif
