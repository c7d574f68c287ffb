/* Writing and merging tables, as JSON documents. */
#ifndef TOOLS_COMMON_TABLE_WRITE_H
#define TOOLS_COMMON_TABLE_WRITE_H

#include "tuning/table.h"

#include <jansson.h>

/* "collective" for a set with a bit for each, and the bounds of a rule. */
json_t *conditions_json(unsigned collectives, const rule *entry);
json_t *rule_json(collective kind, const rule *entry);
/* With a rule on each line. A table that libcoll would refuse is not written. */
coll_status table_write(json_t *document, const char *path);
/* Later files go first, and replace the rules of earlier ones for all that they measured. */
coll_status table_merge(char *const *paths, int count, json_t **merged);

#endif
