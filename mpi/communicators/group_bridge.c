#include "mpi/communicators/group_bridge.h"

/* Spawned and connected processes may have no libcoll. */
static bool is_of_this_job(MPI_Group group)
{
    MPI_Group job, common;
    int size, in_job;
    PMPI_Comm_group(host_mpi.world, &job);
    PMPI_Group_intersection(group, job, &common);
    PMPI_Group_size(group, &size);
    PMPI_Group_size(common, &in_job);
    if (in_job)
        PMPI_Group_free(&common);
    PMPI_Group_free(&job);
    return in_job == size;
}

/* The MPI library may have run out of communicators, which must not end the program. */
static bool make_communicators(group_bridge *bridge, MPI_Comm inter, MPI_Group own)
{
    MPI_Errhandler programs;
    PMPI_Comm_get_errhandler(inter, &programs);
    PMPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
    int error = PMPI_Intercomm_merge(inter, false, &bridge->both);
    PMPI_Comm_set_errhandler(inter, programs);
    PMPI_Errhandler_free(&programs);
    if (error)
        return false;
    PMPI_Comm_set_errhandler(bridge->both, MPI_ERRORS_RETURN);
    if (PMPI_Comm_create(bridge->both, own, &bridge->own_group) != MPI_SUCCESS) {
        PMPI_Comm_free(&bridge->both);
        return false;
    }
    PMPI_Comm_set_errhandler(bridge->own_group, MPI_ERRORS_RETURN);
    return true;
}

bool group_bridge_open(group_bridge *bridge, MPI_Comm intercommunicator)
{
    if (bridge->is_tried)
        return bridge->is_open;
    bridge->is_tried = true;
    MPI_Group own, remote, both;
    PMPI_Comm_group(intercommunicator, &own);
    PMPI_Comm_remote_group(intercommunicator, &remote);
    bridge->is_open = is_of_this_job(own) && is_of_this_job(remote) &&
                      make_communicators(bridge, intercommunicator, own);
    if (bridge->is_open) {
        PMPI_Comm_group(bridge->both, &both);
        PMPI_Group_translate_ranks(remote, 1, &(int){0}, both, &bridge->first_remote);
        PMPI_Group_size(remote, &bridge->remote_size);
        PMPI_Group_free(&both);
    }
    PMPI_Group_free(&remote);
    PMPI_Group_free(&own);
    return bridge->is_open;
}

void group_bridge_close(group_bridge *bridge)
{
    group_bridge closed = *bridge;
    *bridge = (group_bridge){0};
    if (closed.is_open) {
        PMPI_Comm_free(&closed.own_group);
        PMPI_Comm_free(&closed.both);
    }
}
