/* Finds other definitions of a symbol in the process, for the rest of mpi/preload/. A library is
 * "in front of" libcoll if the dynamic linker searches it earlier, and "behind" libcoll if later.
 * The host is behind, and a profiler may be either. */
#ifndef MPI_PRELOAD_SYMBOLS_H
#define MPI_PRELOAD_SYMBOLS_H

#include <stdbool.h>

/* The first definition behind this library's, even in a library loaded with RTLD_LOCAL; or NULL. */
void *symbol_behind(const char *name);
/* Whether the program's calls reach another definition before this library's. */
bool symbol_is_shadowed(const char *name);
/* Whether symbol_is_shadowed holds for any name of a list that ends with NULL. */
bool any_symbol_is_shadowed(const char *const *names);

#endif
