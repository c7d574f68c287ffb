#include "mpi/linked.h"

#include "mpi/communicators/communicator.h"
#include "mpi/preload/load_layer.h"

layer_starter *layer_load(const char *abi, const char **failure)
{
    (void)abi, (void)failure;
    return coll_mpi_start_layer;
}

coll_team *mpi_team_of(MPI_Comm comm)
{
    return communicator_of(comm, true).team;
}
