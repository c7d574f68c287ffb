#include "transport/shared_memory/heap_windows.h"

#include "heap/process_heap.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Windows are large because they cost only address space, while replacing one costs a page fault
 * for each page that is used again. */
enum { LEAST_WINDOW_BITS = 32 };

/* Older windows stay mapped, since other threads may be using them. */
typedef struct window {
    struct window *next;
    void *memory;
    size_t bytes;
} window;

static int open_file_of(int pid, int file)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", pid, file);
    return open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool heap_windows_may_open(int pid, int file, int own_copy)
{
    struct stat theirs, own;
    int opened = open_file_of(pid, file);
    bool is_same = opened >= 0 && fstat(opened, &theirs) == 0 && fstat(own_copy, &own) == 0 &&
                   theirs.st_ino == own.st_ino && theirs.st_dev == own.st_dev;
    if (opened >= 0)
        close(opened);
    return is_same;
}

bool heap_windows_open(heap_windows *self, pool *shared, int local_ranks)
{
    *self = (heap_windows){shared, process_heap(), .mapping = PTHREAD_MUTEX_INITIALIZER};
    return (self->newest = calloc((size_t)local_ranks, sizeof *self->newest));
}

void heap_windows_close(heap_windows *self)
{
    for (window *one; (one = self->all); free(one)) {
        self->all = one->next;
        munmap(one->memory, one->bytes);
    }
    free((void *)self->newest);
    *self = (heap_windows){0};
}

/* Publishes where this rank's heap can be opened. The heap may open at any time, so this happens
 * when a buffer is first found in it. */
static bool tell_node(heap_windows *self)
{
    pthread_mutex_lock(&self->mapping);
    if (self->telling == HEAP_UNTOLD) {
        pool_front(self->pool, self->pool->local_rank)->heap =
            (heap_file){getpid(), self->own->file, self->own->inode};
        self->telling = heap_has_its_file(self->own) ? HEAP_TOLD : HEAP_OUT_OF_REACH;
    }
    pthread_mutex_unlock(&self->mapping);
    return self->telling == HEAP_TOLD;
}

heap_address heap_address_of(heap_windows *self, const void *memory)
{
    if (!self || !heap_holds(self->own, memory) || (self->telling != HEAP_TOLD && !tell_node(self)))
        return 0;
    uint64_t bits = (uint64_t)more(LEAST_WINDOW_BITS, 64 - __builtin_clzll(self->own->reach));
    return UINT64_C(1) << 63 | bits << WINDOW_BITS_SHIFT |
           (uint64_t)((const char *)memory - self->own->memory);
}

static bool add_window(heap_windows *self, int owner, unsigned bits)
{
    heap_file told = pool_front(self->pool, owner)->heap;
    struct stat about;
    int file = open_file_of(told.pid, told.descriptor);
    window *added = malloc(sizeof *added);
    size_t bytes = (size_t)1 << bits;
    void *memory = added && file >= 0 && fstat(file, &about) == 0 && about.st_ino == told.inode
                       ? mmap(NULL, bytes, PROT_NONE, MAP_SHARED | MAP_NORESERVE, file, 0)
                       : MAP_FAILED;
    if (file >= 0)
        close(file);
    /* A core dump, or an earlier mlockall, would give memory to every page of the window. */
    if (memory != MAP_FAILED &&
        (madvise(memory, bytes, MADV_DONTDUMP) != 0 || madvise(memory, bytes, MADV_DONTFORK) != 0 ||
         munlock(memory, bytes) != 0 || mprotect(memory, bytes, PROT_READ | PROT_WRITE) != 0)) {
        munmap(memory, bytes);
        memory = MAP_FAILED;
    }
    if (memory == MAP_FAILED) {
        free(added);
        return false;
    }
    *added = (window){self->all, memory, bytes};
    self->all = added;
    self->newest[owner] = (uintptr_t)memory | bits;
    return true;
}

bool heap_window_map(heap_windows *self, int owner, heap_address address)
{
    unsigned bits = address >> WINDOW_BITS_SHIFT & WINDOW_BITS_MASK;
    if ((self->newest[owner] & WINDOW_BITS_MASK) >= bits)
        return true;
    pthread_mutex_lock(&self->mapping);
    bool is_mapped =
        (self->newest[owner] & WINDOW_BITS_MASK) >= bits || add_window(self, owner, bits);
    pthread_mutex_unlock(&self->mapping);
    return is_mapped;
}
