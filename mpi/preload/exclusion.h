/* Checks the executable, and Python's script, against the site's list of programs that libcoll must
 * leave alone (docs/site.md). attach.c asks on each rank before it loads the layer. */
#ifndef MPI_PRELOAD_EXCLUSION_H
#define MPI_PRELOAD_EXCLUSION_H

#include <stdbool.h>

bool site_excludes_program(void);

#endif
