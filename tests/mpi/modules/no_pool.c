/* Preloaded, it keeps one process from mapping libcoll's shared memory. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
__attribute__((visibility("default"))) void *mmap(void *address, size_t bytes, int access,
                                                  int flags, int file, off_t offset)
{
    char link[64], name[64] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (file >= 0 && readlink(link, name, sizeof name - 1) > 0 && strstr(name, "memfd:libcoll")) {
        puts("refused the pool");
        errno = ENOMEM;
        return MAP_FAILED;
    }
    return ((__typeof__(&mmap))dlsym(RTLD_NEXT, "mmap"))(address, bytes, access, flags, file,
                                                         offset);
}
