/* One table from those of several runs. */
#ifndef TOOLS_COMMON_TABLE_MERGE_H
#define TOOLS_COMMON_TABLE_MERGE_H

#include "tuning/table_write.h"

/* Later files go first, and replace the rules of earlier ones for all that they measured. */
coll_status table_merge(char *const *paths, int count, json_t **merged);

#endif
