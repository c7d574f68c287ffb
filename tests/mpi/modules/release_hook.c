/* Preloaded behind libcoll, it asks Open MPI to hear of released memory, as a registration cache
 * does. At the end it says whether it still hears. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>

typedef void listener(void *memory, size_t bytes, void *context, bool from_allocator);

static void *volatile page;
static volatile bool heard;

static void on_release(void *memory, size_t bytes, void *context, bool from_allocator)
{
    (void)bytes, (void)context, (void)from_allocator;
    heard |= memory == page;
}

__attribute__((visibility("default"))) int MPI_Init(int *argc, char ***argv)
{
    int error = PMPI_Init(argc, argv);
    int (*open_framework)(void *, int) = dlsym(RTLD_DEFAULT, "mca_base_framework_open");
    int (*listen)(listener *, void *) = dlsym(RTLD_DEFAULT, "opal_mem_hooks_register_release");
    open_framework(dlsym(RTLD_DEFAULT, "opal_memory_base_framework"), 0);
    listen(on_release, NULL);
    return error;
}

__attribute__((visibility("default"))) int MPI_Finalize(void)
{
    page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(page, 1);
    puts(heard ? "the release hook fired" : "the release hook is lost");
    return PMPI_Finalize();
}
