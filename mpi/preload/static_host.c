#include "mpi/preload/static_host.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* These names are undefined in this library for a linker, which cannot see those of entries.c. So a
 * program's linker takes them from a static MPI and exports them. No code refers to them, so a
 * process without an MPI loads the library all the same.
 */
__asm__(".globl PMPI_Init, PMPI_Init_thread");
static int (*init)(int *, char ***), (*init_thread)(int *, char ***, int, int *);

/* In mpi_f08 the error argument is optional. */
static void give_error(int *place, int error)
{
    if (place)
        *place = error;
}

static void init_in_fortran(int *error)
{
    give_error(error, init(NULL, NULL));
}

static void init_thread_in_fortran(const int *required, int *provided, int *error)
{
    give_error(error, init_thread(NULL, NULL, *required, provided));
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

function static_host_init(const char *name)
{
    init = dlsym(RTLD_DEFAULT, "PMPI_Init");
    init_thread = dlsym(RTLD_DEFAULT, "PMPI_Init_thread");
    if (!init || !init_thread)
        return NULL;
    return starts_with(name, "MPI_Init_thread")   ? (function)init_thread
           : starts_with(name, "MPI_Init")        ? (function)init
           : starts_with(name, "mpi_init_thread") ? (function)init_thread_in_fortran
           : starts_with(name, "mpi_init_")       ? (function)init_in_fortran
                                                  : NULL;
}
