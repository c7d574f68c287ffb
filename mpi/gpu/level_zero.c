/* Intel's Level Zero. Its functions return 0 for success, and an error before zeInit. */
#include "mpi/gpu/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum { CONTEXT_DESCRIPTION = 0xd, QUEUE_DESCRIPTION = 0xe, ALLOCATION_PROPERTIES = 0x17 };
enum { DEVICE_MEMORY = 2, SHARED_MEMORY = 3, SYNCHRONOUS = 1, MOST_DRIVERS = 8 };

typedef struct context_description {
    int structure;
    const void *next;
    uint32_t flags;
} context_description;

typedef struct queue_description {
    int structure;
    const void *next;
    uint32_t ordinal, index, flags;
    int mode, priority;
} queue_description;

typedef struct allocation_properties {
    int structure;
    void *next;
    int type;
    uint64_t id, page_bytes;
} allocation_properties;

static struct {
    int (*get_drivers)(uint32_t *count, void **drivers);
    int (*create_context)(void *driver, const context_description *wanted, void **context);
    int (*get_properties)(void *context, const void *address, allocation_properties *found,
                          void **device);
    int (*create_list)(void *context, void *device, const queue_description *wanted, void **list);
    int (*append_copy)(void *list, void *to, const void *from, size_t bytes, void *event,
                       uint32_t awaited, void *events);
    int (*destroy_list)(void *list);
    void *contexts[MOST_DRIVERS];
    atomic_uint context_count;
} ze;

static bool open_loader(void *library)
{
    return (ze.get_drivers = dlsym(library, "zeDriverGet")) &&
           (ze.create_context = dlsym(library, "zeContextCreate")) &&
           (ze.get_properties = dlsym(library, "zeMemGetAllocProperties")) &&
           (ze.create_list = dlsym(library, "zeCommandListCreateImmediate")) &&
           (ze.append_copy = dlsym(library, "zeCommandListAppendMemoryCopy")) &&
           (ze.destroy_list = dlsym(library, "zeCommandListDestroy"));
}

/* The program's contexts cannot be had, but any context of a driver knows all its memory. */
static void make_contexts(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    void *drivers[MOST_DRIVERS];
    uint32_t count = MOST_DRIVERS, made = 0;
    pthread_mutex_lock(&lock);
    if (!ze.context_count && ze.get_drivers(&count, drivers) == 0) {
        for (uint32_t i = 0; i < count; i++)
            made += ze.create_context(drivers[i], &(context_description){CONTEXT_DESCRIPTION},
                                      &ze.contexts[made]) == 0;
        ze.context_count = made;
    }
    pthread_mutex_unlock(&lock);
}

/* NULL for host memory. */
static void *context_of(const void *address, void **device)
{
    if (!ze.context_count)
        make_contexts();
    for (unsigned i = 0; i < ze.context_count; i++) {
        allocation_properties found = {ALLOCATION_PROPERTIES};
        *device = NULL;
        /* Shared memory that names no device lives on the host. */
        if (ze.get_properties(ze.contexts[i], address, &found, device) == 0 && *device &&
            (found.type == DEVICE_MEMORY || found.type == SHARED_MEMORY))
            return ze.contexts[i];
    }
    return NULL;
}

static bool owns(const void *address)
{
    return context_of(address, &(void *){NULL});
}

static bool copy(void *to, const void *from, size_t bytes, const void *on_device)
{
    void *device, *context = context_of(on_device, &device), *list;
    queue_description wanted = {QUEUE_DESCRIPTION, .mode = SYNCHRONOUS};
    if (!context || ze.create_list(context, device, &wanted, &list) != 0)
        return false;
    bool copied = ze.append_copy(list, to, from, bytes, NULL, 0, NULL) == 0;
    return ze.destroy_list(list) == 0 && copied;
}

const gpu_driver level_zero_driver = {"libze_loader.so.1", open_loader, owns, copy};
