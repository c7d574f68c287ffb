/* Preloaded behind libcoll, it lets the host use the made-up GPU's memory: in its collectives,
 * until the program locks that again, and in a message to itself. */
#include "mpi/abi/abi.h"
#include "mpi/made_up_gpu/made_up_gpu.h"

#include <dlfcn.h>

static bool set_locked(bool locked)
{
    const made_up_gpu *gpu = dlsym(RTLD_DEFAULT, MADE_UP_GPU);
    return gpu && gpu->set_locked(locked);
}

#define WRAPPER(symbol, words, more, locks_again)                                                  \
    __attribute__((visibility("default"))) int wrap_##symbol(WORDS(word, words, more)) __asm__(    \
        #symbol);                                                                                  \
    int wrap_##symbol(WORDS(word, words, more))                                                    \
    {                                                                                              \
        bool was_locked = set_locked(false);                                                       \
        int error = ((__typeof__(&wrap_##symbol))dlsym(RTLD_NEXT, #symbol))(WORDS(, words, more)); \
        set_locked((locks_again) && was_locked);                                                   \
        return error;                                                                              \
    }
#define ENTRY(symbol, words, more) WRAPPER(symbol, words, more, false)
DATA_COLLECTIVES(COLLECTIVE_ENTRIES)
WRAPPER(PMPI_Sendrecv, 12, 0, true)
