/* Preloaded behind libcoll, it runs the shell command in AFTER_INIT between the host's start and
 * libcoll's. So a test can change the machine, or $PPID's limits, for libcoll alone. */
#include <mpi.h>
#include <stdlib.h>

__attribute__((visibility("default"))) int MPI_Init(int *argc, char ***argv)
{
    int error = PMPI_Init(argc, argv);
    const char *command = getenv("AFTER_INIT");
    if (command && system(command) != 0)
        abort();
    return error;
}
