#include "transport/shared_memory/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <numa.h>
#include <numaif.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define FRONT_BYTES (4 * KIB)
#define USUAL_SHARE (8704 * KIB)
#define LEAST_SHARE (44 * KIB)
#define LARGEST_ARENA (4 * MIB)
#define LARGEST_FILE ((size_t)UINT32_MAX * HANDLE_BYTES)

/* Linux's own value, which C libraries from before 2021 do not name. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

enum { MOST_EXTENSIONS = 1 << 15 };

size_t pool_usual_bytes(int local_ranks)
{
    return (size_t)local_ranks * USUAL_SHARE;
}

int pool_file_create(void)
{
    int file = memfd_create("libcoll", MFD_CLOEXEC);
    if (file >= 0)
        fchmod(file, S_IRUSR | S_IWUSR);
    return file;
}

/* The NUMA policy is only a preference: memory on another domain is slower, but it works. */
static void prefer_domain(char *memory, size_t bytes, int numa)
{
    if (numa < 0 || numa_available() < 0 || numa_max_node() == 0)
        return;
    struct bitmask *domains = numa_bitmask_setbit(numa_allocate_nodemask(), (unsigned)numa);
    mbind(memory, bytes, MPOL_PREFERRED, domains->maskp, domains->size + 1, 0);
    numa_bitmask_free(domains);
}

/* Returns 0 or an errno. */
static int allocate(const pool *shared, size_t offset, size_t bytes)
{
    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(shared->file, (off_t)offset, (off_t)bytes);
    return error;
}

/* Pages that were only allocated would each cost every rank a page fault. So they are also
 * populated here, after which the kernel maps them sixteen at a time for their readers. */
bool pool_reserve(const pool *shared, pool_range range)
{
    if (allocate(shared, (size_t)range.start * HANDLE_BYTES, range.bytes) != 0)
        return false;
    char *start = pool_address(shared, range.start);
    size_t skew = (uintptr_t)start % (size_t)getpagesize();
    madvise(start - skew, skew + range.bytes,
            MADV_POPULATE_WRITE); /* fails before Linux 5.14, which is harmless */
    return true;
}

/* Sets the NUMA policy of this rank's part of the file, which is mapped at `memory`, and grows the
 * file to the end of that part. Returns 0 or an errno. */
static int claim(const pool *shared, char *memory, size_t offset, size_t bytes)
{
    prefer_domain(memory, bytes, shared->numa);
    return allocate(shared, offset + bytes - 1, 1);
}

/* Growing a file past RLIMIT_FSIZE would raise SIGXFSZ. */
static bool file_may_reach(size_t bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= bytes;
}

static void divide_share(pool *shared)
{
    shared->log_bytes = shared->share_bytes >= 8 * POOL_LOG_BYTES ? POOL_LOG_BYTES : 0;
    shared->inbox_bytes = shared->share_bytes >= 8 * POOL_INBOX_BYTES ? POOL_INBOX_BYTES : 0;
    size_t rest = shared->share_bytes - FRONT_BYTES - shared->log_bytes - shared->inbox_bytes;
    shared->arena_bytes = LARGEST_ARENA;
    while (shared->arena_bytes > rest - rest / 5)
        shared->arena_bytes /= 2;
    shared->arenas = larger(1, rest / 2 / shared->arena_bytes);
}

coll_status pool_attach(pool *shared, int file, size_t bytes, int local_rank, int local_ranks,
                        int numa)
{
    size_t share =
        round_down(smaller(bytes, LARGEST_FILE / 2) / (size_t)local_ranks, (size_t)getpagesize());
    *shared = (pool){.bytes = share * (size_t)local_ranks,
                     .share_bytes = share,
                     .local_rank = local_rank,
                     .numa = numa};
    if (share < LEAST_SHARE)
        return fail(COLL_ERROR_SYSTEM, "COLL_POOL leaves a rank less than %zu bytes", LEAST_SHARE);
    if (!file_may_reach(shared->bytes))
        return fail(COLL_ERROR_SYSTEM,
                    "the limit on file sizes (ulimit -f) is below the pool's size");
    divide_share(shared);

    if ((shared->file = fcntl(file, F_DUPFD_CLOEXEC, 0)) < 0)
        return fail(COLL_ERROR_SYSTEM, "it cannot open the file of its node's first rank");
    char *memory = mmap(NULL, shared->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, shared->file, 0);
    size_t offset = share * (size_t)local_rank;
    int error = memory == MAP_FAILED ? errno : claim(shared, memory + offset, offset, share);
    if (!error)
        error = allocate(shared, offset, FRONT_BYTES + shared->log_bytes);
    if (!error && !(shared->extensions = calloc(MOST_EXTENSIONS, sizeof(char *))))
        error = ENOMEM;
    if (error) {
        if (memory != MAP_FAILED)
            munmap(memory, shared->bytes);
        close(shared->file);
        return fail(COLL_ERROR_SYSTEM, "reserving %zu bytes: %s", share, strerror(error));
    }
    shared->memory = memory;
    pthread_mutex_init(&shared->mapping, NULL);
    return COLL_OK;
}

/* An extension takes whole pages of the file, however small an arena is. */
static size_t extension_bytes(const pool *shared)
{
    return round_up(shared->arena_bytes, (size_t)getpagesize());
}

void pool_detach(pool *shared)
{
    if (shared->memory) {
        for (unsigned i = 0; i < shared->mapped; i++)
            munmap(shared->extensions[i], extension_bytes(shared));
        munmap(shared->memory, shared->bytes);
        close(shared->file);
        free(shared->extensions);
        pthread_mutex_destroy(&shared->mapping);
    }
    *shared = (pool){0};
}

static pool_range range_at(size_t offset, size_t bytes)
{
    return (pool_range){(pool_handle)(offset / HANDLE_BYTES), bytes};
}

pool_range pool_arena(const pool *shared, size_t index)
{
    return range_at((size_t)shared->local_rank * shared->share_bytes + FRONT_BYTES +
                        shared->log_bytes + shared->inbox_bytes + index * shared->arena_bytes,
                    shared->arena_bytes);
}

pool_range pool_signal_space(const pool *shared)
{
    size_t start = (size_t)pool_arena(shared, shared->arenas).start * HANDLE_BYTES;
    return range_at(start, (size_t)(shared->local_rank + 1) * shared->share_bytes - start);
}

pool_range pool_inbox(const pool *shared, int local_rank)
{
    return range_at((size_t)local_rank * shared->share_bytes + FRONT_BYTES + shared->log_bytes,
                    shared->inbox_bytes);
}

void *pool_log(const pool *shared, int local_rank)
{
    return shared->log_bytes ? (char *)pool_front(shared, local_rank) + FRONT_BYTES : NULL;
}

bool pool_map_extensions(pool *shared)
{
    size_t each = extension_bytes(shared);
    pthread_mutex_lock(&shared->mapping);
    unsigned mapped = shared->mapped, wanted = pool_front(shared, 0)->extensions;
    char *memory = wanted == mapped
                       ? NULL
                       : mmap(NULL, (wanted - mapped) * each, PROT_READ | PROT_WRITE, MAP_SHARED,
                              shared->file, (off_t)(shared->bytes + mapped * each));
    if (memory != MAP_FAILED) {
        for (unsigned i = mapped; i < wanted; i++)
            shared->extensions[i] = memory + (i - mapped) * each;
        shared->mapped = wanted;
    }
    pthread_mutex_unlock(&shared->mapping);
    return memory != MAP_FAILED;
}

pool_range pool_extend(pool *shared)
{
    atomic_uint *count = &pool_front(shared, 0)->extensions;
    size_t each = extension_bytes(shared), offset;
    unsigned index = *count;
    do {
        offset = shared->bytes + index * each;
        if (index == MOST_EXTENSIONS || !file_may_reach(offset + each))
            return (pool_range){0};
    } while (!atomic_compare_exchange_weak(count, &index, index + 1));
    bool is_claimed =
        pool_map_extensions(shared) && claim(shared, shared->extensions[index], offset, each) == 0;
    return range_at(offset, is_claimed ? shared->arena_bytes : 0);
}

char *pool_address_in_extension(const pool *shared, pool_handle handle)
{
    size_t offset = (size_t)handle * HANDLE_BYTES - shared->bytes, each = extension_bytes(shared);
    return offset / each < shared->mapped ? shared->extensions[offset / each] + offset % each
                                          : NULL;
}
