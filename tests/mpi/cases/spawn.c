/* A communicator that reaches beyond the world. The child runs without libcoll. */
#include "mpi/cases/cases.h"

#include <limits.h>
#include <unistd.h>

static void sum_across(MPI_Comm bridge, int high)
{
    MPI_Comm all;
    MPI_Intercomm_merge(bridge, high, &all);
    check_sum(all, 0);
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&bridge);
}

CASE(spawned_child)
{
    MPI_Comm parent;
    MPI_Comm_get_parent(&parent);
    sum_across(parent, 1);
}

CASE(spawning_parent)
{
    char program[PATH_MAX] = "", name[] = "spawned_child", *arguments[] = {name, NULL};
    CHECK(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
    MPI_Comm child;
    MPI_Comm_spawn(program, arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &child,
                   MPI_ERRCODES_IGNORE);
    sum_across(child, 0);
    check_sum(MPI_COMM_WORLD, 0);
}
