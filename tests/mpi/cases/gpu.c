#include "mpi/cases/gpu.h"

#include "mpi/made_up_gpu/made_up_gpu.h"

#include <dlfcn.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static made_up_gpu *gpu;

/* All ranks but the first then have device buffers. */
CASE(load_gpu)
{
    void *driver = rank ? dlopen(getenv("GPU_DRIVER"), RTLD_NOW | RTLD_GLOBAL) : NULL;
    gpu = driver ? dlsym(driver, MADE_UP_GPU) : NULL;
    CHECK(gpu || rank == 0);
}

CASE(gpu_has_copied)
{
    CHECK(rank == 0 || gpu->copies > 0);
}

void *gpu_allocate(size_t count, size_t each)
{
    return gpu ? gpu->allocate(count * each) : allocate(count, each);
}

void gpu_free(void *memory)
{
    if (!gpu)
        free(memory);
}

void gpu_lock(void)
{
    if (gpu)
        gpu->set_locked(true);
}

void gpu_unlock(void)
{
    if (gpu)
        gpu->set_locked(false);
}

CASE(touch_gpu_memory)
{
    volatile int *data = gpu_allocate(1, sizeof(int));
    gpu_lock();
    *data = 1;
    gpu_free((void *)data);
}

typedef enum form { BLOCKING, NONBLOCKING, PERSISTENT } form;

static void sum_on_gpu(int count, form how)
{
    int *in = gpu_allocate((size_t)count, sizeof(int)),
        *out = gpu_allocate((size_t)count, sizeof(int));
    for (int i = 0; i < count; i++)
        in[i] = rank + 1 + i;
    MPI_Request request = MPI_REQUEST_NULL;
    gpu_lock();
    if (how == BLOCKING)
        MPI_Allreduce(in, out, count, MPI_INT, MPI_SUM, WORLD);
    else if (how == NONBLOCKING)
        MPI_Iallreduce(in, out, count, MPI_INT, MPI_SUM, WORLD, &request);
    else if (PERSISTENT(Allreduce)(in, out, count, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL,
                                   &request) == MPI_SUCCESS)
        MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    gpu_unlock();
    if (how == PERSISTENT)
        MPI_Request_free(&request);
    for (int i = 0; i < count; i++)
        CHECK(out[i] == triangle(size) + size * i);
    gpu_free(in);
    gpu_free(out);
}

CASE(short_and_long_sums_on_gpus)
{
    for (form how = BLOCKING; how <= PERSISTENT; how++) {
        sum_on_gpu(10, how);
        sum_on_gpu(100000, how);
    }
}

/* Only the last rank knows that its block is long. */
CASE(gatherv_with_one_long_gpu_block)
{
    enum { LONG = 50000, MOST_RANKS = 8 };
    int counts[MOST_RANKS], offsets[MOST_RANKS];
    CHECK(size <= MOST_RANKS);
    for (int i = 0; i < size; i++)
        counts[i] = i == size - 1 ? LONG : 1, offsets[i] = i;
    int *in = gpu_allocate(LONG, sizeof(int)), *out = gpu_allocate(LONG + MOST_RANKS, sizeof(int));
    for (int i = 0; i < LONG; i++)
        in[i] = rank + i;
    gpu_lock();
    MPI_Gatherv(in, counts[rank], MPI_INT, out, counts, offsets, MPI_INT, 0, WORLD);
    gpu_unlock();
    for (int i = 0; rank == 0 && i < size - 1 + LONG; i++)
        CHECK(out[i] == i);
    gpu_free(in);
    gpu_free(out);
}

/* The line has two ends, whose outer blocks stay as they were. */
CASE(neighbors_on_gpus)
{
    MPI_Comm line;
    MPI_Cart_create(WORLD, 1, &size, &(int){false}, false, &line);
    int *in = gpu_allocate(2, sizeof(int)), *out = gpu_allocate(2, sizeof(int));
    in[0] = 10 * rank, in[1] = 10 * rank + 1, out[0] = out[1] = -1;
    gpu_lock();
    MPI_Neighbor_alltoall(in, 1, MPI_INT, out, 1, MPI_INT, line);
    gpu_unlock();
    CHECK(out[0] == (rank ? 10 * rank - 9 : -1) &&
          out[1] == (rank < size - 1 ? 10 * rank + 10 : -1));
    gpu_free(in);
    gpu_free(out);
    MPI_Comm_free(&line);
}

CASE(gpu_type_is_freed_while_pending)
{
    int *data = gpu_allocate(6, sizeof(int));
    for (int i = 0; i < 6; i++)
        data[i] = 10 * rank + i;
    MPI_Datatype every_other;
    MPI_Request request;
    MPI_Type_vector(3, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    gpu_lock();
    MPI_Ibcast(data, 1, every_other, 1, WORLD, &request);
    MPI_Type_free(&every_other);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    gpu_unlock();
    for (int i = 0; i < 6; i++)
        CHECK(data[i] == 10 * (i % 2 ? rank : 1) + i);
    gpu_free(data);
}
