#include "mpi/layer/finalize_guard.h"

#include "mpi/layer/layer.h"
#include "runtime/job.h"

#include <string.h>
#include <unistd.h>

/* Larger jobs hardly run on TCP, and connecting all their pairs would cost too much. */
enum { MOST_RANKS = 128, PAUSE_MICROSECONDS = 50000 };

bool finalize_can_hang(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length, size;
    PMPI_Get_library_version(version, &length);
    PMPI_Comm_size(layer.world, &size);
    for (int rank = 1; size <= MOST_RANKS && rank < size; rank++)
        if (job_seat(rank)->node != job_seat(0)->node)
            return strstr(version, "ch4:ucx");
    return false;
}

void finalize_line_up(void)
{
    /* Once each rank has sent to every other, none ends its flush before all have begun theirs...
     */
    char out[MOST_RANKS] = {0}, in[MOST_RANKS];
    int size;
    PMPI_Comm_size(layer.world, &size);
    MPI_Request requests[2 * MOST_RANKS], *next = requests;
    for (int peer = 0; peer < size; peer++) {
        PMPI_Irecv(&in[peer], 1, MPI_CHAR, peer, 1, layer.world, next++);
        PMPI_Isend(&out[peer], 1, MPI_CHAR, peer, 1, layer.world, next++);
    }
    while (next > requests)
        PMPI_Wait(--next, MPI_STATUS_IGNORE);
    /* ...unless one answers it from inside these waits. */
    usleep(PAUSE_MICROSECONDS);
}
