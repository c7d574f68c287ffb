#include "runtime/execution/private_memory.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Memory beyond these limits is freed after its call. */
#define MOST_KEPT_BYTES (32 * MIB)
enum { MOST_KEPT_BLOCKS = 16 };

typedef struct private_block {
    size_t bytes;
    struct private_block *next_retired;
    _Alignas(CACHE_LINE) char memory[];
} private_block;

static _Atomic(private_block *) kept[MOST_KEPT_BLOCKS], retired;
static atomic_size_t kept_bytes;

static private_block *block_of(char *memory)
{
    return (private_block *)(memory - offsetof(private_block, memory));
}

static private_block *take_kept(void)
{
    for (int i = 0; i < MOST_KEPT_BLOCKS; i++) {
        private_block *found = kept[i] ? atomic_exchange(&kept[i], NULL) : NULL;
        if (found) {
            kept_bytes -= found->bytes;
            return found;
        }
    }
    return NULL;
}

char *private_memory_allocate(size_t bytes)
{
    bytes = round_up(bytes, CACHE_LINE);
    private_block *made = aligned_alloc(CACHE_LINE, sizeof *made + bytes);
    if (!made)
        return NULL;
    made->bytes = bytes;
    return made->memory;
}

char *private_memory_take(char **spare, size_t bytes)
{
    char *short_memory = *spare;
    if (bytes <= SHORT_PRIVATE_BYTES && short_memory) {
        *spare = NULL;
        return short_memory;
    }
    private_block *found = bytes > SHORT_PRIVATE_BYTES ? take_kept() : NULL;
    if (found && found->bytes >= bytes)
        return found->memory;
    free(found);
    return private_memory_allocate(larger(bytes, SHORT_PRIVATE_BYTES));
}

void private_memory_return(char **spare, char *memory, size_t bytes)
{
    if (bytes <= SHORT_PRIVATE_BYTES && !*spare) {
        *spare = memory;
        return;
    }
    private_block *back = block_of(memory);
    size_t held = back->bytes;
    for (int i = 0; bytes > SHORT_PRIVATE_BYTES && kept_bytes + held <= MOST_KEPT_BYTES &&
                    i < MOST_KEPT_BLOCKS;
         i++) {
        if (atomic_compare_exchange_strong(&kept[i], &(private_block *){NULL}, back)) {
            kept_bytes += held;
            return;
        }
    }
    free(back);
}

void private_memory_retire(char *memory)
{
    block_of(memory)->next_retired = atomic_exchange(&retired, block_of(memory));
}

void private_memory_free(char *memory)
{
    if (memory)
        free(block_of(memory));
}

void private_memory_free_kept(void)
{
    for (private_block *block; (block = retired); free(block))
        retired = block->next_retired;
    for (private_block *block; (block = take_kept());)
        free(block);
}
