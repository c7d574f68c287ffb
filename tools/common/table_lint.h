/* Finds the rules of a valid table that can never decide a call. */
#ifndef TOOLS_COMMON_TABLE_LINT_H
#define TOOLS_COMMON_TABLE_LINT_H

#include "tuning/table.h"

/* Whether the first rule matches every call that the second does. */
bool rule_covers(const rule *wide, const rule *narrow);
/* Whether the first rule, standing before the second, takes all of its calls. */
bool rule_hides(collective kind, const rule *first, const rule *second);

typedef void lint_warner(int number, const char *text, void *context);
/* Warns once for each such rule, in the file's order. */
void table_lint(const table *loaded, lint_warner *warn, void *context);

#endif
