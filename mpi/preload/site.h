/* The installation's own files, found from this code's, so that the tree can be moved. */
#ifndef MPI_PRELOAD_SITE_H
#define MPI_PRELOAD_SITE_H

#include "mpi/preload/path.h"

#include <stdbool.h>

/* Relative to the folder of the file that holds this code. */
path site_path(const char *relative);
/* Whether the site's list of programs to leave alone names this one. */
bool site_excludes_program(void);

#endif
