/* AMD's HSA runtime, which lies under HIP and OpenMP's offloading. Its functions return 0 for
 * success, and an error before hsa_init. */
#include "mpi/gpu/driver.h"

#include <dlfcn.h>

enum { UNKNOWN_MEMORY = 0, LOCKED_HOST_MEMORY = 2, AGENT_INFO_DEVICE = 17, CPU_AGENT = 0 };

/* The start of hsa_amd_pointer_info_t, of which the runtime fills as much as `size` says. */
typedef struct pointer_info {
    uint32_t size, type;
    void *agent_address, *host_address;
    size_t bytes;
    void *user_data;
    uint64_t owner;
} pointer_info;

static struct {
    int (*get_pointer_info)(const void *address, pointer_info *info, void *allocate, void *count,
                            void *agents);
    int (*get_agent_info)(uint64_t agent, int name, void *value);
    int (*copy)(void *to, const void *from, size_t bytes);
} hsa;

static bool open_hsa(void *library)
{
    return (hsa.get_pointer_info = dlsym(library, "hsa_amd_pointer_info")) &&
           (hsa.get_agent_info = dlsym(library, "hsa_agent_get_info")) &&
           (hsa.copy = dlsym(library, "hsa_memory_copy"));
}

static bool owns(const void *address)
{
    pointer_info info = {sizeof info};
    if (hsa.get_pointer_info(address, &info, NULL, NULL, NULL) != 0 ||
        info.type == UNKNOWN_MEMORY || info.type == LOCKED_HOST_MEMORY)
        return false;
    int kind = CPU_AGENT;
    return hsa.get_agent_info(info.owner, AGENT_INFO_DEVICE, &kind) != 0 || kind != CPU_AGENT;
}

static bool copy(void *to, const void *from, size_t bytes, const void *on_device)
{
    (void)on_device;
    return hsa.copy(to, from, bytes) == 0;
}

const gpu_driver rocm_driver = {"libhsa-runtime64.so.1", open_hsa, owns, copy};
