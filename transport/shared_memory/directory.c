#include "transport/shared_memory/directory.h"

#include "support/system/futex.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECONDS_BETWEEN_LOOKS 1e-3

typedef struct directory_header {
    /* The number of published entries, and the number (from 1) of the first that could not be
     * written, or 0. */
    atomic_int published, first_unwritten;
    atomic_int futex;
} directory_header;

static void *map(int file, size_t offset, size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, (off_t)offset);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool reserve(int file, size_t offset, size_t bytes)
{
    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(file, (off_t)offset, (off_t)bytes);
    return error == 0;
}

static size_t page_bytes(void)
{
    return (size_t)getpagesize();
}

void directory_create(directory *own, bool shared)
{
    *own = (directory){.is_keeper = true, .file = -1};
    /* Growing a file past RLIMIT_FSIZE would raise SIGXFSZ, so share only if there is no limit. */
    struct rlimit limit;
    if (!shared || getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
        return;
    int file = memfd_create("libcoll directory", MFD_CLOEXEC);
    if (file >= 0 && fchmod(file, S_IRUSR | S_IWUSR) == 0 && reserve(file, 0, page_bytes()) &&
        (own->header = map(file, 0, page_bytes())))
        own->file = file;
    else if (file >= 0)
        close(file);
}

void directory_join(directory *own, int theirs)
{
    directory_header *header = theirs < 0 ? NULL : map(theirs, 0, page_bytes());
    if (header) {
        directory_close(own);
        *own = (directory){.file = theirs, .header = header};
    } else if (theirs >= 0) {
        close(theirs);
    }
}

static void unmap(directory_entry *entry)
{
    if (entry->memory)
        munmap(entry->memory, entry->bytes);
    entry->memory = NULL;
}

void directory_close(directory *own)
{
    for (int i = 0; i < own->count; i++)
        unmap(&own->entries[i]);
    if (own->header) {
        munmap(own->header, page_bytes());
        close(own->file);
    }
    *own = (directory){0};
}

void *directory_add(directory *own, size_t bytes, bool lasts)
{
    if (own->count == MOST_ENTRIES)
        return NULL;
    directory_entry *added = &own->entries[own->count++];
    size_t offset = own->count == 1 ? page_bytes() : added[-1].offset + added[-1].bytes;
    *added = (directory_entry){NULL, offset, round_up(bytes, page_bytes()), lasts};
    if (!own->header || !own->is_keeper || reserve(own->file, offset, added->bytes))
        added->memory = map(own->file, own->header ? offset : 0, added->bytes);
    return added->memory;
}

void directory_publish(directory *own, bool written)
{
    if (!own->header)
        return;
    if (!written && !own->header->first_unwritten)
        own->header->first_unwritten = own->count;
    own->header->published = own->count;
    futex_wake(&own->header->futex);
}

bool directory_await(directory *own, void (*meanwhile)(void *context), void *context)
{
    while (own->header->published < own->count) {
        meanwhile(context);
        futex_sleep(&own->header->futex, SECONDS_BETWEEN_LOOKS);
    }
    int unwritten = own->header->first_unwritten;
    return !unwritten || unwritten > own->count;
}

void directory_drop_passing_entries(directory *own)
{
    for (directory_entry *entry = own->entries; entry < own->entries + own->count; entry++) {
        if (entry->lasts)
            continue;
        unmap(entry);
        if (own->header && own->is_keeper)
            fallocate(own->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)entry->offset,
                      (off_t)entry->bytes);
    }
}
