#include "heap/backing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define LEAST_EXTENSION (4 * MIB)
/* The heap's descriptor is kept above those that shells and programs pick by number. */
enum { LOWEST_DESCRIPTOR = 200 };
enum { ACCESS = PROT_READ | PROT_WRITE, LAZY_MEMORY = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static size_t limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit((unsigned)resource, &limit) == 0 ? limit.rlim_cur : 0;
}

/* Under strict overcommit, a page of the file is charged on first use, so the program would get a
 * signal where malloc should have returned NULL. */
static bool overcommit_is_strict(void)
{
    char mode = '2';
    int file = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read(file, &mode, 1) != 1)
        mode = '2';
    if (file >= 0)
        close(file);
    return mode == '2';
}

/* Returns the bytes of address space to reserve for the heap, or 0 if it must not be used.
 * RLIMIT_AS would count the whole reservation, and RLIMIT_DATA none of it, so either limit rules
 * the heap out. */
static size_t find_capacity(void)
{
    struct sysinfo machine;
    if (limit_on(RLIMIT_AS) != RLIM_INFINITY || limit_on(RLIMIT_DATA) != RLIM_INFINITY ||
        overcommit_is_strict() || sysinfo(&machine) != 0)
        return 0;
    size_t page = (size_t)getpagesize();
    return round_down(smaller(smaller(machine.totalram * machine.mem_unit, limit_on(RLIMIT_FSIZE)),
                              (size_t)INT32_MAX * page),
                      page);
}

static size_t tag_bytes(size_t pages)
{
    return round_up(pages * sizeof(page_tag), (size_t)getpagesize());
}

static int create_file(size_t bytes, ino_t *inode)
{
    int created = memfd_create("libcoll heap", MFD_CLOEXEC),
        file = fcntl(created, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    struct stat about;
    if (created >= 0)
        close(created);
    if (file >= 0 && fchmod(file, S_IRUSR | S_IWUSR) == 0 && ftruncate(file, (off_t)bytes) == 0 &&
        fstat(file, &about) == 0) {
        *inode = about.st_ino;
        return file;
    }
    if (file >= 0)
        close(file);
    return -1;
}

bool backing_open(shared_heap *heap)
{
    size_t bytes = heap->capacity = find_capacity(),
           tags_bytes = tag_bytes(bytes / (size_t)getpagesize());
    if (bytes < LEAST_EXTENSION || (heap->file = create_file(bytes, &heap->inode)) < 0)
        return false;
    /* The unused part is PROT_NONE and MADV_DONTDUMP, since a core dump or mlockall would otherwise
     * allocate memory for all of it. */
    char *memory = mmap(NULL, bytes, PROT_NONE, MAP_SHARED | MAP_NORESERVE, heap->file, 0);
    page_tag *tags = mmap(NULL, tags_bytes, PROT_NONE, LAZY_MEMORY, -1, 0);
    if (memory != MAP_FAILED && tags != MAP_FAILED && madvise(memory, bytes, MADV_DONTDUMP) == 0) {
        heap->runs = (page_runs){tags, 1};
        heap->memory = memory;
        return true;
    }
    if (memory != MAP_FAILED)
        munmap(memory, bytes);
    if (tags != MAP_FAILED)
        munmap(tags, tags_bytes);
    close(heap->file);
    return false;
}

bool backing_extend(shared_heap *heap, size_t pages)
{
    size_t page = (size_t)getpagesize(), start = heap->runs.end * page;
    if (pages > (heap->capacity - start) / page)
        return false;
    size_t bytes = smaller(larger(pages * page, LEAST_EXTENSION), heap->capacity - start);
    if (mprotect(heap->runs.tags, tag_bytes((start + bytes) / page), ACCESS) != 0 ||
        mprotect(heap->memory + start, bytes, ACCESS) != 0)
        return false;
    madvise(heap->memory + start, bytes, MADV_DODUMP);
    runs_extend(&heap->runs, (page_number)(bytes / page));
    heap->reach = start + bytes;
    return true;
}

/* This calls the C library's madvise, so that the registration caches of UCX, Open MPI and
 * libfabric are told. In a forked child the heap is private memory, which needs MADV_DONTNEED.
 * qemu-user reports success for MADV_REMOVE and ignores it, after which calloc would return old
 * data. So the hole is also punched in the file. */
bool backing_give_back(const shared_heap *heap, void *memory, size_t bytes)
{
    return madvise(memory, bytes, heap->state == HEAP_OPEN ? MADV_REMOVE : MADV_DONTNEED) == 0 &&
           (!heap_has_its_file(heap) ||
            fallocate(heap->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                      (char *)memory - heap->memory, (off_t)bytes) == 0);
}

bool heap_has_its_file(const shared_heap *heap)
{
    struct stat about;
    return heap->state == HEAP_OPEN && fstat(heap->file, &about) == 0 &&
           about.st_ino == heap->inode && about.st_nlink == 0;
}

/* Copies by reading the file and skipping its holes. Reading through the mapping would allocate the
 * pages that were never used. */
static bool copy_data(const shared_heap *heap, char *copy, off_t start, off_t end)
{
    while ((start = lseek(heap->file, start, SEEK_DATA)) >= 0 && start < end) {
        off_t hole = lseek(heap->file, start, SEEK_HOLE);
        ssize_t bytes = hole <= start ? 0
                                      : pread(heap->file, copy + start,
                                              (size_t)((hole < end ? hole : end) - start), start);
        if (bytes <= 0)
            return false;
        start += bytes;
    }
    return start >= 0 || errno == ENXIO;
}

static shared_heap *watched;

/* The child must find the blocks as they are now, whatever the parent does next. So it inherits a
 * private copy, which it then moves into their place. */
static void before_fork(void)
{
    shared_heap *heap = watched;
    pthread_mutex_lock(&heap->lock);
    heap->forking_thread = pthread_self();
    heap->copy_for_child = heap->state == HEAP_OPEN && heap->reach
                               ? mmap(NULL, heap->reach, ACCESS, LAZY_MEMORY, -1, 0)
                               : MAP_FAILED;
    if (heap->copy_for_child == MAP_FAILED)
        return;
    int error = errno;
    bool has_file = heap_has_its_file(heap);
    size_t page = (size_t)getpagesize();
    for (page_number first = 1; first < heap->runs.end; first += heap->runs.tags[first].pages) {
        size_t start = first * page, bytes = heap->runs.tags[first].pages * page;
        if (heap->runs.tags[first].state == RUN_IN_USE &&
            !(has_file &&
              copy_data(heap, heap->copy_for_child, (off_t)start, (off_t)(start + bytes))))
            memcpy(heap->copy_for_child + start, heap->memory + start, bytes);
    }
    errno = error;
}

static void unlock_after_fork(shared_heap *heap)
{
    heap->forking_thread = 0;
    pthread_mutex_unlock(&heap->lock);
}

static void after_fork_in_parent(void)
{
    if (watched->copy_for_child != MAP_FAILED)
        munmap(watched->copy_for_child, watched->reach);
    unlock_after_fork(watched);
}

/* The child keeps its existing blocks, but the heap serves no new allocations there. */
static void after_fork_in_child(void)
{
    shared_heap *heap = watched;
    if (heap->state == HEAP_OPEN) {
        bool has_copy = heap->copy_for_child != MAP_FAILED &&
                        mremap(heap->copy_for_child, heap->reach, heap->reach,
                               MREMAP_MAYMOVE | MREMAP_FIXED, heap->memory) != MAP_FAILED;
        /* If no copy could be made, the heap becomes read-only. The child can still call exec, but
         * cannot change its parent's data. */
        if (!has_copy)
            mprotect(heap->memory, heap->reach, PROT_READ);
        munmap(heap->memory + heap->reach, heap->capacity - heap->reach);
        if (heap_has_its_file(heap))
            close(heap->file);
    }
    if (heap->state != HEAP_UNOPENED)
        heap->state = HEAP_UNAVAILABLE;
    unlock_after_fork(heap);
}

void backing_watch_forks(shared_heap *heap)
{
    watched = heap;
    heap->watches_forks =
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}
