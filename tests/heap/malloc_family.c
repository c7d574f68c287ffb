/* Uses each of the C library's ways to allocate, and prints how many of the long blocks were
 * shared. */
#include "harness/mappings.h"
#include "support/basics.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))

enum { LONG = 100000, THREADS = 4 };

static void grow_and_shrink(void)
{
    char *text = strdup("kept");
    for (int step = 0; step < 40; step++) {
        size_t bytes = (size_t)8 << (step < 20 ? step : 39 - step);
        text = realloc(text, bytes);
        EXPECT(text && strcmp(text, "kept") == 0 && malloc_usable_size(text) >= bytes);
        text[bytes - 1] = 1;
    }
    free(text);
}

static void *churn(void *unused)
{
    for (int step = 0; step < 300; step++) {
        char *zeros = calloc(LONG, 1);
        EXPECT(zeros && !zeros[0] && !zeros[LONG - 1]);
        memset(zeros, 1, LONG);
        grow_and_shrink();
        free(zeros);
    }
    return unused;
}

/* While other threads allocate. */
static void fork_and_allocate(char *block)
{
    int status = 0;
    *block = 1;
    pid_t child = fork();
    if (child == 0) {
        EXPECT(*block == 1);
        *block = 2;
        grow_and_shrink();
        free(block);
        _exit(0);
    }
    EXPECT(waitpid(child, &status, 0) == child && status == 0 && *block == 1);
}

int main(void)
{
    void *aligned = NULL;
    EXPECT(posix_memalign(&aligned, 3, LONG) == EINVAL &&
           posix_memalign(&aligned, 2 * MIB, LONG) == 0);
    void *blocks[] = {aligned,
                      aligned_alloc(8192, 20 * (size_t)8192),
                      memalign(4096, LONG),
                      valloc(LONG),
                      pvalloc(LONG),
                      malloc(LONG),
                      calloc(LONG, 2),
                      realloc(malloc(1), LONG),
                      reallocarray(NULL, LONG, 3)};
    const size_t alignments[LENGTH(blocks)] = {2 * MIB, 8192, 4096, 4096, 4096, 16, 16, 16, 16};
    volatile size_t huge = SIZE_MAX / 2;
    EXPECT(!malloc(huge) && errno == ENOMEM && !calloc(huge, 4) && !reallocarray(NULL, huge, 4));

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, churn, NULL) == 0);
    int shared = 0;
    for (size_t i = 0; i < LENGTH(blocks); i++) {
        EXPECT(blocks[i] && (uintptr_t)blocks[i] % alignments[i] == 0);
        shared += heap_at(blocks[i], 0) != 0;
        fork_and_allocate(blocks[i]);
        free(blocks[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d of %zu shared\n", shared, LENGTH(blocks));
    return 0;
}
