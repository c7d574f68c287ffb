/* Preloaded, it prints at exit how often the process has registered memory of the pool. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int registrations;

static int lies_in_pool(const void *address)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    int found = 0;
    for (char line[512], *rest; maps && !found && fgets(line, sizeof line, maps);) {
        uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, NULL, 16);
        found = start <= (uintptr_t)address && (uintptr_t)address < end &&
                strstr(line, "memfd:libcoll (");
    }
    if (maps)
        fclose(maps);
    return found;
}

/* libibverbs' other ways to register end here too. */
__attribute__((visibility("default"))) void *
ibv_reg_mr_iova2(void *domain, void *address, size_t bytes, uint64_t start, unsigned access);
void *ibv_reg_mr_iova2(void *domain, void *address, size_t bytes, uint64_t start, unsigned access)
{
    registrations += lies_in_pool(address);
    void *verbs = dlopen("libibverbs.so.1", RTLD_LAZY);
    return ((__typeof__(&ibv_reg_mr_iova2))dlsym(verbs, "ibv_reg_mr_iova2"))(domain, address, bytes,
                                                                             start, access);
}

__attribute__((destructor)) static void print_count(void)
{
    fprintf(stderr, "registrations of the pool: %d\n", registrations);
}
