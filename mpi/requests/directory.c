#include "mpi/requests/directory.h"

#include "mpi/requests/handle_range.h"

#include <stdlib.h>

_Atomic(request_directory *) current_directory;
atomic_uint directory_version;
atomic_size_t served_requests_in_use;

static size_t entries;
static handle_range all_handles = NO_HANDLES;

bool request_directory_search(int count, const MPI_Request *requests, served_state at_least)
{
    for (int i = 0; (i = handle_range_find(&all_handles, count, requests, i)) < count; i++) {
        const served_request *own = served_request_of(requests[i]);
        if (own && own->state >= at_least)
            return true;
    }
    return false;
}

static size_t places_in(const request_directory *all)
{
    return all ? (size_t)1 << all->bits : 0;
}

static size_t home_of(const request_directory *all, const served_request *own)
{
    return handle_hash((uintptr_t)own->handle, all->bits);
}

static size_t after(const request_directory *all, size_t place)
{
    return (place + 1) & (places_in(all) - 1);
}

static void enter(request_directory *all, served_request *own)
{
    size_t place = home_of(all, own);
    while (all->places[place])
        place = after(all, place);
    atomic_store_explicit(&all->places[place], own, memory_order_release);
}

/* Keeps the table sparse, so that a host's request is mostly told from ours at the first look. */
static bool make_room(void)
{
    request_directory *old = current_directory;
    if (4 * entries < places_in(old))
        return true;
    int bits = old ? old->bits + 1 : 8;
    request_directory *grown = calloc(1, sizeof *grown + (sizeof *grown->places << bits));
    if (!grown)
        return false;
    grown->bits = bits;
    grown->older = old;
    for (size_t place = 0; place < places_in(old); place++)
        if (old->places[place])
            enter(grown, old->places[place]);
    current_directory = grown;
    /* A reader of the old table may miss a served request that is about to be removed and made
     * anew. */
    directory_version += 2;
    return true;
}

bool request_directory_add(served_request *own)
{
    if (!make_room())
        return false;
    handle_range_add(&all_handles, own->handle);
    enter(current_directory, own);
    entries++;
    return true;
}

void request_directory_remove(const served_request *own)
{
    request_directory *all = current_directory;
    size_t hole = home_of(all, own), last = places_in(all) - 1;
    while (all->places[hole] != own)
        hole = after(all, hole);
    directory_version++;
    /* Later entries move into the hole, unless that would put them before their hash position. */
    served_request *later;
    for (size_t place = after(all, hole); (later = all->places[place]); place = after(all, place))
        if (((place - home_of(all, later)) & last) >= ((place - hole) & last)) {
            atomic_store_explicit(&all->places[hole], later, memory_order_release);
            hole = place;
        }
    atomic_store_explicit(&all->places[hole], NULL, memory_order_release);
    directory_version++;
    entries--;
}

void request_directory_free(void)
{
    served_requests_in_use = entries = 0;
    for (request_directory *all; (all = current_directory); free(all))
        current_directory = all->older;
}
