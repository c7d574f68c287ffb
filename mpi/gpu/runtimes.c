#include "mpi/gpu/runtimes.h"

#include "mpi/gpu/unreadable.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>

/* The first driver that claims an address is used, so those that claim all unreadable memory come
 * last. */
static const gpu_driver *const drivers[] = {&cuda_driver, &rocm_driver, &rocm_mapped_driver,
                                            &level_zero_driver};
static atomic_uint opened; /* a bit for each entry of `drivers` */

static int take_count_of_loads(struct dl_phdr_info *first, size_t bytes, void *count)
{
    (void)bytes;
    *(unsigned long long *)count = first->dlpi_adds;
    return 1;
}

static void open_new_drivers(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; i < LENGTH(drivers); i++) {
        void *library =
            opened >> i & 1 ? NULL : dlopen(drivers[i]->library, RTLD_LAZY | RTLD_NOLOAD);
        /* The library stays open, so that its functions stay mapped. */
        if (library && (!drivers[i]->open || drivers[i]->open(library)))
            opened |= 1U << i;
        else if (library)
            dlclose(library);
    }
    pthread_mutex_unlock(&lock);
}

bool gpu_runtime_is_loaded(void)
{
    static atomic_ullong examined;
    unsigned long long loads = 0;
    dl_iterate_phdr(take_count_of_loads, &loads);
    if (loads != examined) {
        open_new_drivers();
        examined = loads;
    }
    return opened;
}

const gpu_driver *gpu_owner_of(const void *address)
{
    for (unsigned i = 0; i < LENGTH(drivers); i++)
        if (opened >> i & 1 && drivers[i]->owns(address))
            return drivers[i];
    return NULL;
}
