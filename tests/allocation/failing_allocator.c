/* Stands in for the allocator through the linker's --wrap. A path is a call's site with its nearest
 * callers, as addresses joined by commas.
 *   PATH_DEPTH=n     the addresses in a path
 *   FAIL_RANK=r      the rank on which...
 *   FAIL_PATH=path   ...the first allocation by this path fails. Without it, the rank lists its
 * paths Each rank lists what it has not freed as it exits. */
#include "support/basics.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 12, MOST_PATHS = 4096, MOST_BLOCKS = 4096, PATH_BYTES = 20 * MOST_DEPTH };

extern const char etext[];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t seen[MOST_PATHS];
static size_t seen_count, block_count;
static struct block {
    void *memory, *site;
} blocks[MOST_BLOCKS];

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static bool is_new(const char *path)
{
    uint64_t hash = hash_text(0, path);
    size_t at = 0;
    pthread_mutex_lock(&lock);
    while (at < seen_count && seen[at] != hash)
        at++;
    bool new = at == seen_count;
    if (at == MOST_PATHS)
        abort();
    seen[at] = hash;
    seen_count += new;
    pthread_mutex_unlock(&lock);
    return new;
}

static bool must_fail(void *site)
{
    if (number_in("PMI_RANK") + number_in("PMIX_RANK") != number_in("FAIL_RANK"))
        return false;
    void *stack[MOST_DEPTH];
    int count = backtrace(stack, MOST_DEPTH), first = 0, used = 0;
    while (first < count && stack[first] != site)
        first++;
    char path[PATH_BYTES] = "";
    /* Libraries lie elsewhere in each run. */
    for (int i = first; i < count && i < first + number_in("PATH_DEPTH"); i++)
        if ((char *)stack[i] < etext)
            used += sprintf(path + used, "%s%p", used ? "," : "", stack[i]);
    const char *doomed = getenv("FAIL_PATH");
    if (!is_new(path) || (doomed && strcmp(doomed, path) != 0))
        return false;
    fprintf(stderr, "%s %s\n", doomed ? "refused" : "allocates", path);
    errno = ENOMEM;
    return doomed;
}

static void *remember(void *memory, void *site)
{
    pthread_mutex_lock(&lock);
    if (block_count == MOST_BLOCKS)
        abort();
    blocks[block_count++] = (struct block){memory, site};
    pthread_mutex_unlock(&lock);
    return memory;
}

static void *forget(void *memory)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].memory == memory)
            blocks[i--] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
    return memory;
}

__attribute__((destructor)) static void list_leaks(void)
{
    for (size_t i = 0; i < block_count; i++)
        fprintf(stderr, "leaked %p\n", blocks[i].site);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SITE __builtin_return_address(0)
#define UNTRACKED(memory, site) (memory)
#define ALLOCATOR(Result, name, track, parameters, arguments)                                      \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    Result *__wrap_##name parameters                                                               \
    {                                                                                              \
        return must_fail(SITE) ? NULL : track(__real_##name arguments, SITE);                      \
    }

/* clang-format off */
ALLOCATOR(void, malloc, remember, (size_t bytes), (bytes))
ALLOCATOR(void, calloc, remember, (size_t count, size_t each), (count, each))
ALLOCATOR(void, realloc, remember, (void *old, size_t bytes), (forget(old), bytes))
ALLOCATOR(void, reallocarray, remember, (void *old, size_t count, size_t each), (forget(old), count, each))
ALLOCATOR(void, aligned_alloc, remember, (size_t unit, size_t bytes), (unit, bytes))
ALLOCATOR(char, strdup, remember, (const char *text), (text))
ALLOCATOR(FILE, fmemopen, UNTRACKED, (void *text, size_t bytes, const char *mode), (text, bytes, mode))
ALLOCATOR(FILE, open_memstream, UNTRACKED, (char **text, size_t *bytes), (text, bytes))

__typeof__(free) __real_free, __wrap_free;
/* clang-format on */

void __wrap_free(void *memory)
{
    __real_free(forget(memory));
}
// NOLINTEND(bugprone-macro-parentheses)
