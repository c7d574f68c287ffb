#include "mpi/gpu/mirror.h"

#include "mpi/datatypes/predefined.h"
#include "mpi/gpu/runtimes.h"
#include "mpi/host/errors.h"
#include "mpi/host/large_count.h"

#include <stdlib.h>
#include <sys/mman.h>

/* A buffer wider than this may be mostly holes, so its mirror is mapped with mmap and takes only
 * the pages that it uses. */
#define MOST_ALLOCATED MIB

enum { COPY_TAG = 2 };

typedef struct stretch {
    ptrdiff_t begin, end;
} stretch;

static bool is_dense(const user_block *block)
{
    return datatype_is_dense_for(&block->type, block->count);
}

static stretch stretch_of(const user_block *block)
{
    const datatype *type = &block->type;
    MPI_Count first = type->start, span = (MPI_Count)type->bytes;
    if (!type->contiguous)
        PMPI_Type_get_true_extent_x(type->handle, &first, &span);
    ptrdiff_t begin = block->offset + first, others = (ptrdiff_t)(block->count - 1) * type->extent;
    return (stretch){begin + (others < 0 ? others : 0), begin + span + (others > 0 ? others : 0)};
}

size_t block_bytes_on_device(const void *buffer, const user_block *block)
{
    stretch all = stretch_of(block);
    bool is_on_device = gpu_owner_of(address_at(buffer, all.begin)) ||
                        (!is_dense(block) && gpu_owner_of(address_at(buffer, all.end - 1)));
    return is_on_device ? block->count * block->type.bytes : 0;
}

mirror *mirror_begin(const void *buffer, int most_blocks)
{
    mirror *made = malloc(sizeof *made + (size_t)most_blocks * sizeof(user_block));
    if (made)
        *made = (mirror){(char *)buffer};
    return made;
}

/* The program may free a type while its call is pending. */
static bool needs_own_type(const user_block *block)
{
    return !predefined_type_of(block->type.handle)->type.handle;
}

int mirror_open(mirror *made)
{
    stretch all = {PTRDIFF_MAX, PTRDIFF_MIN};
    for (const user_block *block = made->blocks; block < made->blocks + made->count; block++) {
        stretch one = stretch_of(block);
        all = (stretch){one.begin < all.begin ? one.begin : all.begin,
                        one.end > all.end ? one.end : all.end};
    }
    /* Keep the buffer's alignment, which a user's operation may rely on. */
    char *first = address_at(made->buffer, all.begin);
    size_t lead = (uintptr_t)first % CACHE_LINE;
    made->bytes = round_up(lead + (size_t)(all.end - all.begin), CACHE_LINE);
    char *memory = made->bytes <= MOST_ALLOCATED
                       ? aligned_alloc(CACHE_LINE, made->bytes)
                       : mmap(NULL, made->bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (!memory || memory == MAP_FAILED)
        return no_memory();
    made->memory = memory;
    made->shift = (ptrdiff_t)((uintptr_t)(memory + lead) - (uintptr_t)first);
    for (user_block *block = made->blocks; block < made->blocks + made->count; block++) {
        if (!needs_own_type(block))
            continue;
        /* Unlike a dup, this calls none of the program's attribute callbacks. */
        PMPI_Type_contiguous(1, block->type.handle, &block->type.handle);
        PMPI_Type_commit(&block->type.handle);
    }
    return MPI_SUCCESS;
}

/* Copies a block by a message to this rank itself. A program that passes device memory has a
 * GPU-aware MPI library, which packs around holes with one kernel, where the driver would need a
 * call for each run. */
static bool copy_by_host(void *to, const void *from, const user_block *block)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    large_count all = large_count_of(block->count, block->type.handle);
    lock_if_threaded(&lock);
    int error = PMPI_Sendrecv(from, all.count, all.type, 0, COPY_TAG, to, all.count, all.type, 0,
                              COPY_TAG, host_mpi.self, MPI_STATUS_IGNORE);
    unlock_if_threaded(&lock);
    large_count_free(&all);
    return error == MPI_SUCCESS;
}

static int copy_blocks(const mirror *made, bool fills)
{
    for (const user_block *block = made->blocks; block < made->blocks + made->count; block++) {
        ptrdiff_t start = block->type.start;
        char *real = address_at(made->buffer, block->offset),
             *stand_in = address_at(real, made->shift), *to = fills ? stand_in : real,
             *from = fills ? real : stand_in;
        const gpu_driver *owner = is_dense(block) ? gpu_owner_of(address_at(real, start)) : NULL;
        if (!(owner && owner->copy
                  ? owner->copy(address_at(to, start), address_at(from, start),
                                block->count * block->type.bytes, address_at(real, start))
                  : copy_by_host(to, from, block)))
            return fail(MPI_ERR_BUFFER, "a copy %s a GPU's memory has failed",
                        fills ? "from" : "to");
    }
    return MPI_SUCCESS;
}

int mirror_fill(const mirror *made)
{
    return copy_blocks(made, true);
}

static void mirror_free(mirror *made)
{
    for (int i = 0; made && made->memory && i < made->count; i++)
        if (needs_own_type(&made->blocks[i]))
            PMPI_Type_free(&made->blocks[i].type.handle);
    if (made && made->memory && made->bytes > MOST_ALLOCATED)
        munmap(made->memory, made->bytes);
    else if (made)
        free(made->memory);
    free(made);
}

int mirrors_close(mirrors *both, int result)
{
    /* After a failure the mirrors are leaked, since the network may still be reading them. */
    if (result <= MPI_SUCCESS) {
        if (result == MPI_SUCCESS && both->output && both->has_result)
            result = copy_blocks(both->output, false);
        mirror_free(both->input);
        mirror_free(both->output);
    }
    *both = (mirrors){0};
    return result;
}
