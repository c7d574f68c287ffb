/* Merges the tables of several tuning runs into one, for colltune --merge. It reads the files and
 * returns a JSON document, which the caller writes and releases. */
#ifndef TOOLS_COMMON_TABLE_MERGE_H
#define TOOLS_COMMON_TABLE_MERGE_H

#include "tuning/table_write.h"

/* The rules of later files come first, and replace those of earlier files for all that the later
 * runs measured. */
coll_status table_merge(char *const *paths, int count, json_t **merged);

#endif
