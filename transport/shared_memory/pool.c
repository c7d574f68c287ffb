#include "transport/shared_memory/pool.h"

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

static const size_t usual_count[AREA_SIZES] = {32, 4, 2};

size_t pool_usual_bytes(int local_ranks)
{
    size_t share = POOL_LOG_BYTES;
    for (area_size size = 0; size < AREA_SIZES; size++)
        share += usual_count[size] * area_bytes(size);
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

/* The usual proportions, but a small pool too should have one large area if it can. */
static void cut_share(pool *shared, size_t offset, size_t bytes)
{
    size_t end = offset + bytes, usual = pool_usual_bytes(1);
    if (bytes >= POOL_LOG_BYTES + area_bytes(SMALL_AREA)) {
        shared->log_offset = bytes - POOL_LOG_BYTES;
        end -= POOL_LOG_BYTES;
    }
    const size_t wanted[AREA_SIZES] = {SIZE_MAX, divide_up(bytes * usual_count[LARGE_AREA], usual),
                                       bytes * usual_count[HUGE_AREA] / usual};
    for (int size = HUGE_AREA; size >= SMALL_AREA; size--) {
        size_t count = smaller(wanted[size], (end - offset) / area_bytes((area_size)size));
        shared->first[size] = offset;
        shared->count[size] = (int)count;
        offset += count * area_bytes((area_size)size);
    }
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
    *shared = (pool){.memory = memory, .bytes = bytes, .share_bytes = share};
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

void *pool_log(const pool *shared, int local_rank)
{
    return shared->log_offset
               ? shared->memory + (size_t)local_rank * shared->share_bytes + shared->log_offset
               : NULL;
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
