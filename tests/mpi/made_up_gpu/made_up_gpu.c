/* Built under the name of each vendor's library, with what libcoll uses of all three. The numbers
 * are those of the vendors' headers. With GPU_MEMORY_IS_MAPPED set, HSA takes the device's memory
 * for the host's, as it does with that of hipMemMap. */
#include "mpi/made_up_gpu/made_up_gpu.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MEMORY_BYTES ((size_t)1 << 30)
#define EXPORTED __attribute__((visibility("default")))

/* The same memory twice: as the program knows it, and as the driver reaches it. */
static char *device, *inside;
static size_t used;
static bool is_locked;
static _Thread_local int contexts, streams;
static bool has_synchronous_copies;

static void *allocate(size_t bytes)
{
    if (!device) {
        int file = memfd_create("made-up GPU", MFD_CLOEXEC);
        if (ftruncate(file, MEMORY_BYTES) != 0)
            abort();
        device = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        inside = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    size_t start = used;
    if ((used += (bytes + 255) / 256 * 256) > MEMORY_BYTES)
        abort();
    return device + start;
}

static bool set_locked(bool locked)
{
    bool before = is_locked;
    is_locked = locked;
    if (device && mprotect(device, MEMORY_BYTES, locked ? PROT_NONE : PROT_READ | PROT_WRITE) != 0)
        abort();
    return before;
}

EXPORTED made_up_gpu the_made_up_gpu = {allocate, set_locked, 0};

static bool owns(const void *address)
{
    return device && (uintptr_t)address - (uintptr_t)device < MEMORY_BYTES;
}

static int copy(void *to, const void *from, size_t bytes)
{
    if (owns(to) == owns(from))
        return 1;
    the_made_up_gpu.copies++;
    memcpy(owns(to) ? inside + ((char *)to - device) : to,
           owns(from) ? inside + ((const char *)from - device) : from, bytes);
    return 0;
}

#define DRIVER_FUNCTION(name, ...)                                                                 \
    EXPORTED int name(__VA_ARGS__);                                                                \
    int name(__VA_ARGS__)
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

/* The memory belongs to no context, as that of CUDA's pools. */
DRIVER_FUNCTION(cuPointerGetAttributes, unsigned count, const int *names, void **values,
                const void *address)
{
    for (unsigned i = 0; i < count; i++)
        if (names[i] == 1)
            *(void **)values[i] = NULL;
        else
            *(int *)values[i] = names[i] == 2 && owns(address) ? 2 : 0;
    return 0;
}

DRIVER_FUNCTION(cuDevicePrimaryCtxRetain, void **context, int ordinal)
{
    *context = device;
    return 0;
}

DRIVER_FUNCTION(cuDevicePrimaryCtxRelease, int ordinal)
{
    return 0;
}

DRIVER_FUNCTION(cuCtxPushCurrent_v2, void *context)
{
    contexts++;
    return context != device;
}

DRIVER_FUNCTION(cuCtxPopCurrent_v2, void **context)
{
    return contexts-- == 0;
}

DRIVER_FUNCTION(cuPointerSetAttribute, const unsigned *value, int name, const void *address)
{
    has_synchronous_copies |= name == 6 && *value && owns(address);
    return 0;
}

/* Only a non-blocking stream gets a handle. */
DRIVER_FUNCTION(cuStreamCreate, void **stream, unsigned flags)
{
    *stream = flags == 1 ? &streams : NULL;
    return contexts != 1 || streams++ != 0;
}

DRIVER_FUNCTION(cuStreamDestroy_v2, void *stream)
{
    return streams-- != 1;
}

/* The legacy default stream is busy for ever, so a copy on a stream that waits for it fails. */
DRIVER_FUNCTION(cuMemcpyAsync, void *to, const void *from, size_t bytes, void *stream)
{
    return contexts == 1 && stream == &streams && has_synchronous_copies ? copy(to, from, bytes)
                                                                         : 1;
}

DRIVER_FUNCTION(cuStreamSynchronize, void *stream)
{
    return contexts != 1;
}

DRIVER_FUNCTION(hsa_amd_pointer_info, const void *address, uint32_t *info, void *allocator,
                void *count, void *agents)
{
    enum { OWNER_OFFSET = 40 };
    info[1] = owns(address) && !getenv("GPU_MEMORY_IS_MAPPED");
    memcpy((char *)info + OWNER_OFFSET, &(uint64_t){77}, sizeof(uint64_t));
    return info[0] < OWNER_OFFSET + sizeof(uint64_t);
}

DRIVER_FUNCTION(hsa_agent_get_info, uint64_t agent, int name, int *value)
{
    *value = agent == 77 && name == 17;
    return 0;
}

DRIVER_FUNCTION(hsa_memory_copy, void *to, const void *from, size_t bytes)
{
    return copy(to, from, bytes);
}

/* The program may have started Level Zero with either of these, and using both is undefined. */
DRIVER_FUNCTION(zeDriverGet, uint32_t *count, void **drivers)
{
    abort();
}

DRIVER_FUNCTION(zeInitDrivers, uint32_t *count, void **drivers, void *description)
{
    abort();
}
// NOLINTEND(misc-unused-parameters)
