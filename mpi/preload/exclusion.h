/* The site's list of programs to leave alone. */
#ifndef MPI_PRELOAD_EXCLUSION_H
#define MPI_PRELOAD_EXCLUSION_H

#include <stdbool.h>

bool site_excludes_program(void);

#endif
