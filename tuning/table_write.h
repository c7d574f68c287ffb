/* Turns rules into JSON, and writes tuning tables, for COLL_TUNE, colltune and collinfo. The caller
 * owns the JSON objects that conditions_json and rule_json return. A file is replaced atomically,
 * but is not locked against other writers. */
#ifndef TUNING_TABLE_WRITE_H
#define TUNING_TABLE_WRITE_H

#include "tuning/table.h"

#include <jansson.h>

/* Returns an object with a rule's conditions. `collectives` has one bit for each collective that it
 * applies to. */
json_t *conditions_json(unsigned collectives, const rule *entry);
json_t *rule_json(collective kind, const rule *entry);
/* Writes the document, with one rule on each line. It fails, and writes nothing, if libcoll could
 * not read the table back. */
coll_status table_write(json_t *document, const char *path);

/* Keys are matched as names_equal does. table_key returns the object's own spelling of a key, or
 * `name` if it has none. table_value returns the key's value, or NULL. */
const char *table_key(json_t *object, const char *name);
json_t *table_value(json_t *object, const char *name);

#endif
