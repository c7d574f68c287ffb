#include "mpi/host/library.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

host_library host_mpi;

void host_library_examine(MPI_Comm all)
{
    /* Each session has a thread level of its own, so with sessions assume the highest. */
    int level = MPI_THREAD_MULTIPLE;
    if (all == MPI_COMM_WORLD)
        PMPI_Query_thread(&level);
    /* Recognise the family by its internal symbols, since either may stand behind the standard ABI.
     * Any other library gets the safe settings. */
    bool is_open_mpi = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world"),
         is_mpich = dlsym(RTLD_DEFAULT, "MPIR_Err_create_code");
    host_mpi =
        (host_library){.threaded = level == MPI_THREAD_MULTIPLE,
                       .all = all,
                       .for_own_calls = all,
                       .calls_back = is_open_mpi && dlsym(RTLD_DEFAULT, "opal_progress_register"),
                       .drives_listed_requests = !is_open_mpi,
                       .shares_inner_types = is_mpich && !is_open_mpi};
}

const char *host_library_name(void)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    PMPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    /* MPICH aligns its version number with a tab or with spaces, which become one space. */
    char *end = version;
    for (const char *letter = version; *letter; letter++)
        if (!isblank((unsigned char)*letter))
            *end++ = *letter;
        else if (end > version && end[-1] != ' ')
            *end++ = ' ';
    *end = '\0';
    return version;
}

/* This avoids MPI_COMM_SELF, which a program with only sessions lacks. */
MPI_Comm host_make_lone_communicator(void)
{
    MPI_Group all, own;
    MPI_Comm lone;
    int rank;
    PMPI_Comm_rank(host_mpi.all, &rank);
    PMPI_Comm_group(host_mpi.all, &all);
    PMPI_Group_incl(all, 1, &rank, &own);
    PMPI_Comm_create_group(host_mpi.all, own, 0, &lone);
    PMPI_Group_free(&own);
    PMPI_Group_free(&all);
    PMPI_Comm_set_errhandler(lone, MPI_ERRORS_RETURN);
    return lone;
}
