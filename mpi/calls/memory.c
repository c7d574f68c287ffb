/* MPI_Alloc_mem and MPI_Free_mem, with long blocks from the shared heap. */
#include "heap/process_heap.h"
#include "mpi/calls/entry_points.h"
#include "runtime/job/job.h"
#include "runtime/state/team_state.h"

#include <stdlib.h>
#include <string.h>

/* A request with hints in its info is left to the host, which knows what they mean. */
static bool allocate_shared(MPI_Aint bytes, MPI_Info info, void *place)
{
    void *memory = bytes >= (MPI_Aint)SHORTEST_SHARED_BLOCK && info == MPI_INFO_NULL && place
                       ? heap_allocate(process_heap(), (size_t)bytes, CACHE_LINE, false)
                       : NULL;
    if (memory)
        memcpy(place, &memory, sizeof memory);
    return memory;
}

static bool free_shared(void *memory)
{
    bool is_own = heap_holds(process_heap(), memory);
    if (is_own)
        heap_free(process_heap(), memory);
    return is_own;
}

static int serve_MPI_Alloc_mem(MPI_Aint bytes, MPI_Info info, void *place)
{
    return allocate_shared(bytes, info, place) ? MPI_SUCCESS
                                               : NEXT(MPI_Alloc_mem)(bytes, info, place);
}

static int serve_MPI_Free_mem(void *memory)
{
    return free_shared(memory) ? MPI_SUCCESS : NEXT(MPI_Free_mem)(memory);
}

/* Fortran may free what C has allocated. */
#define FORTRAN_FREE(symbol, ...)                                                                  \
    static void serve_##symbol(void *memory, MPI_Fint *error)                                      \
    {                                                                                              \
        if (free_shared(memory))                                                                   \
            fortran_return(error, MPI_SUCCESS);                                                    \
        else                                                                                       \
            NEXT(symbol)(memory, error);                                                           \
    }
IN_FORTRAN(FORTRAN_FREE, free_mem, 0)

/* The host's allocator is left in place where its memory serves better: where it is registered for
 * RDMA, or lies in Intel MPI's own shared heap. With libcoll_heap.so the host's memory is shared
 * anyway, since the host takes it from malloc. */
void install_memory(const coll_team *world)
{
    bool crosses_rdma = world->transport.layout->nodes.count > 1 &&
                        (job_policy()->link.kind == LINK_RDMA || job_shim()->calls_host);
    if (world->job->sharing != SOME_BUFFERS_SHARED || world->transport.layout->nodes.largest == 1 ||
        crosses_rdma || process_heap_is_preloaded() || getenv("I_MPI_SHM_HEAP"))
        return;
#define ENTRY INSTALL
    MEMORY_ENTRIES
}
