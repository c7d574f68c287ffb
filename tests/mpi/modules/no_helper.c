/* Preloaded, it keeps libcoll from starting threads, so only the program's calls move requests. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
typedef void *thread_body(void *);

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *how, thread_body *body,
                          void *context)
{
    Dl_info owner;
    if (dladdr((void *)body, &owner) && strstr(owner.dli_fname, "/lib/libcoll/"))
        return EAGAIN;
    return ((__typeof__(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, how, body,
                                                                             context);
}
