/* Finds the installation's files, and reads the site's lists in etc/libcoll. Paths are derived from
 * the executable or library that holds this code, so that the installed tree can be moved. The
 * settings, the MPI layer and the tools call this. It is also compiled into the preloaded library,
 * so it must use only libc. */
#ifndef SUPPORT_SETTINGS_SITE_H
#define SUPPORT_SETTINGS_SITE_H

#include "support/system/file_path.h"

file_path path_beside_this_code(const char *name);
/* Returns the full path of a file under the installation's prefix, such as "lib/libcoll_mpi.so". */
file_path installed_path(const char *under_prefix);
/* Returns the full path of one of the site's files in etc/libcoll. */
file_path site_path(const char *name);
/* Returns the path of the site's tuning table, in a static buffer, or NULL if there is none. */
const char *site_table(void);
/* Strips the comment, the outer blanks and any byte order mark from a line of a site file, in
 * place. */
char *site_line_content(char *line);
/* Calls `visit`, unless it is NULL, with each pattern of the site's "exclude" file. Returns what is
 * wrong with the file, or NULL. A missing file has no patterns. */
const char *site_exclusions_visit(void (*visit)(const char *pattern, void *context), void *context);

#endif
