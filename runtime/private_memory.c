#include "runtime/private_memory.h"

#include "runtime/state.h"

#include <stdlib.h>

/* A larger block goes back to the system after its call. */
#define MOST_KEPT_BYTES (32 * MIB)

typedef struct lent {
    size_t bytes;
    struct lent *next_retired;
    _Alignas(CACHE_LINE) char memory[];
} lent;

static _Atomic(lent *) kept, retired;

char *private_memory_for(coll_team *team, size_t bytes)
{
    if (bytes <= TEAM_PRIVATE_BYTES) {
        if (!team->private_memory)
            team->private_memory = aligned_alloc(CACHE_LINE, TEAM_PRIVATE_BYTES);
        return team->private_memory;
    }
    lent *found = atomic_exchange(&kept, NULL);
    if (found && found->bytes >= bytes)
        return found->memory;
    free(found);
    if (!(found = aligned_alloc(CACHE_LINE, sizeof *found + round_up(bytes, CACHE_LINE))))
        return NULL;
    found->bytes = bytes;
    return found->memory;
}

void private_memory_return(char *memory)
{
    if (!memory)
        return;
    lent *back = (lent *)(memory - offsetof(lent, memory));
    free(back->bytes > MOST_KEPT_BYTES ? back : atomic_exchange(&kept, back));
}

void private_memory_retire(char *memory)
{
    if (!memory)
        return;
    lent *block = (lent *)(memory - offsetof(lent, memory));
    block->next_retired = atomic_exchange(&retired, block);
}

void private_memory_free(void)
{
    for (lent *block; (block = retired); free(block))
        retired = block->next_retired;
    free(atomic_exchange(&kept, NULL));
}
