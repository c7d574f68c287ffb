/* Other definitions of the functions that this library exports. */
#ifndef MPI_PRELOAD_SYMBOLS_H
#define MPI_PRELOAD_SYMBOLS_H

#include <stdbool.h>

/* The definition behind this library's, also in one that was loaded privately; or NULL. */
void *symbol_behind(const char *name);
/* Whether the program's calls reach another definition before this library's. */
bool symbol_is_shadowed(const char *name);

#endif
