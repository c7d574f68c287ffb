/* Writes the choices that won the job's trials into the table that COLL_TUNE names. profile.c calls
 * it once, on rank 0, at the job's end. The file's own rules are kept, except those that a winner
 * replaces. */
#ifndef RUNTIME_PROFILE_WRITING_TUNED_TABLE_H
#define RUNTIME_PROFILE_WRITING_TUNED_TABLE_H

#include "runtime/measuring/findings.h"

/* Puts the winners before the file's rules, and says what came of the trials. A file that has
 * become unreadable is left as it is. */
void tuned_table_update(const char *path, const tuned_rule *results, size_t count, link_kind link);

#endif
