/* The installation's own files, found from the one that holds this code, so that the tree can be
 * moved. The preloaded library has this too, so it uses libc alone. */
#ifndef SUPPORT_SETTINGS_SITE_H
#define SUPPORT_SETTINGS_SITE_H

#include "support/system/file_path.h"

file_path path_beside_this_code(const char *name);
/* Such as "lib/libcoll_mpi.so". */
file_path installed_path(const char *under_prefix);
/* One of the site's files in etc/libcoll. */
file_path site_path(const char *name);
/* The path of the site's table, or NULL if it has none. */
const char *site_table(void);
/* A line of one of the site's lists, without its comment, outer blanks and byte order mark. */
char *site_line_content(char *line);
/* Calls `visit`, unless it is NULL, with each pattern of the site's "exclude" file. Returns what is
 * wrong with the file, or NULL. A missing file has no patterns. */
const char *site_exclusions_visit(void (*visit)(const char *pattern, void *context), void *context);

#endif
