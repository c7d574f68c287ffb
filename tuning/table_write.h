/* Writing tables, as JSON documents. */
#ifndef TUNING_TABLE_WRITE_H
#define TUNING_TABLE_WRITE_H

#include "tuning/table.h"

#include <jansson.h>

/* "collective" for a set with a bit for each, and the bounds of a rule. */
json_t *conditions_json(unsigned collectives, const rule *entry);
json_t *rule_json(collective kind, const rule *entry);
/* With a rule on each line. A table that libcoll would refuse is not written. */
coll_status table_write(json_t *document, const char *path);

/* An object's key as it is spelled there, in any letter case, or else as given; and its value. */
const char *table_key(json_t *object, const char *name);
json_t *table_value(json_t *object, const char *name);

#endif
