#include "transport/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <numa.h>
#include <numaif.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define HANDLE_UNIT (4 * KIB)
enum { USUAL_SMALL_AREAS = 32, USUAL_LARGE_AREAS = 6 };

size_t area_ring_bytes(area_size size)
{
    return size == LARGE_AREA ? 512 * KIB : 32 * KIB;
}

static size_t area_bytes(area_size size)
{
    return sizeof(area) + area_ring_bytes(size);
}

size_t pool_usual_bytes(int local_ranks)
{
    size_t share =
        USUAL_SMALL_AREAS * area_bytes(SMALL_AREA) + USUAL_LARGE_AREAS * area_bytes(LARGE_AREA);
    return (size_t)local_ranks * round_up(share, (size_t)getpagesize());
}

int pool_file_create(void)
{
    int file = memfd_create("libcoll", MFD_CLOEXEC);
    if (file >= 0)
        fchmod(file, S_IRUSR | S_IWUSR);
    return file;
}

/* Only a wish: memory on another domain is slower, but it works. */
static void prefer_domain(char *memory, size_t bytes, int numa)
{
    if (numa < 0 || numa_available() < 0 || numa_max_node() == 0)
        return;
    struct bitmask *domains = numa_bitmask_setbit(numa_allocate_nodemask(), (unsigned)numa);
    mbind(memory, bytes, MPOL_PREFERRED, domains->maskp, domains->size + 1, 0);
    numa_bitmask_free(domains);
}

static void cut_share(pool *shared, size_t offset, size_t bytes)
{
    /* The usual proportion, but a small pool too should have one large area if it can. */
    size_t large = divide_up(bytes * USUAL_LARGE_AREAS, pool_usual_bytes(1));
    large = smaller(large, bytes / area_bytes(LARGE_AREA));
    shared->first[LARGE_AREA] = offset;
    shared->count[LARGE_AREA] = (int)large;
    shared->first[SMALL_AREA] = offset + large * area_bytes(LARGE_AREA);
    shared->count[SMALL_AREA] =
        (int)((bytes - large * area_bytes(LARGE_AREA)) / area_bytes(SMALL_AREA));
}

coll_status pool_attach(pool *shared, int pid, int file, size_t bytes, int local_rank,
                        int local_ranks, int numa)
{
    *shared = (pool){0};
    size_t share = round_down(bytes / (size_t)local_ranks, (size_t)getpagesize()),
           offset = share * (size_t)local_rank;
    if (share < area_bytes(SMALL_AREA))
        return fail(COLL_ERROR_SYSTEM, "COLL_POOL leaves a rank less than %zu bytes",
                    area_bytes(SMALL_AREA));
    /* Growing a file past this limit would raise a signal. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes)
        return fail(COLL_ERROR_SYSTEM,
                    "the limit on file sizes (ulimit -f) is below the pool's size");

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, file);
    int mine = open(path, O_RDWR | O_CLOEXEC);
    if (mine < 0)
        return fail(COLL_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, mine, 0);
    int error = memory == MAP_FAILED ? errno : EINTR;
    if (memory != MAP_FAILED) {
        prefer_domain(memory + offset, share, numa);
        while (error == EINTR)
            error = posix_fallocate(mine, (off_t)offset, (off_t)share);
        if (error)
            munmap(memory, bytes);
    }
    close(mine);
    if (error)
        return fail(COLL_ERROR_SYSTEM, "reserving %zu bytes: %s", share, strerror(error));
    *shared = (pool){.memory = memory, .bytes = bytes};
    cut_share(shared, offset, share);
    return COLL_OK;
}

void pool_detach(pool *shared)
{
    if (shared->memory)
        munmap(shared->memory, shared->bytes);
    *shared = (pool){0};
}

area *pool_area(const pool *shared, area_handle handle)
{
    return (area *)(shared->memory + handle * HANDLE_UNIT);
}

area_handle pool_take(pool *shared, area_size size, int users)
{
    for (int i = 0; i < shared->count[size]; i++) {
        area_handle handle =
            (area_handle)((shared->first[size] + (size_t)i * area_bytes(size)) / HANDLE_UNIT);
        if (area_claim(pool_area(shared, handle), users))
            return handle;
    }
    return NO_AREA;
}

void pool_return(pool *shared, area_handle handle)
{
    if (handle != NO_AREA)
        atomic_store(&pool_area(shared, handle)->users, 0);
}
