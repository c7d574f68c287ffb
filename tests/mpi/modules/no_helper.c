/* Preloaded, it keeps libcoll from starting threads, so only the program's calls move requests. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
__attribute__((visibility("default"))) int
pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *), void *context)
{
    Dl_info owner;
    if (dladdr((void *)body, &owner) && strstr(owner.dli_fname, "/lib/libcoll/"))
        return EAGAIN;
    return ((__typeof__(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, how, body,
                                                                             context);
}
