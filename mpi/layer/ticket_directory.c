#include "mpi/layer/ticket_directory.h"

#include <stdlib.h>

_Atomic(ticket_directory *) tickets;
atomic_uint tickets_version;
atomic_size_t tickets_in_use;

static size_t entries;

static size_t places_in(const ticket_directory *all)
{
    return all ? (size_t)1 << all->bits : 0;
}

static size_t home_of(const ticket_directory *all, const ticket *own)
{
    return handle_hash((uintptr_t)own->handle, all->bits);
}

static size_t after(const ticket_directory *all, size_t place)
{
    return (place + 1) & (places_in(all) - 1);
}

static void enter(ticket_directory *all, ticket *own)
{
    size_t place = home_of(all, own);
    while (all->places[place])
        place = after(all, place);
    atomic_store_explicit(&all->places[place], own, memory_order_release);
}

/* Keeps the table sparse, so that a host's request is mostly told from ours at the first look. */
static bool make_room(void)
{
    ticket_directory *old = tickets;
    if (4 * entries < places_in(old))
        return true;
    int bits = old ? old->bits + 1 : 8;
    ticket_directory *grown = calloc(1, sizeof *grown + (sizeof *grown->places << bits));
    if (!grown)
        return false;
    grown->bits = bits;
    grown->older = old;
    for (size_t place = 0; place < places_in(old); place++)
        if (old->places[place])
            enter(grown, old->places[place]);
    tickets = grown;
    /* A reader of the old table may miss a ticket that is about to be removed and made anew. */
    tickets_version += 2;
    return true;
}

bool ticket_directory_add(ticket *own)
{
    if (!make_room())
        return false;
    enter(tickets, own);
    entries++;
    return true;
}

void ticket_directory_remove(const ticket *own)
{
    ticket_directory *all = tickets;
    size_t hole = home_of(all, own), last = places_in(all) - 1;
    while (all->places[hole] != own)
        hole = after(all, hole);
    tickets_version++;
    /* Later entries move up, unless that would put them before their home. */
    ticket *later;
    for (size_t place = after(all, hole); (later = all->places[place]); place = after(all, place))
        if (((place - home_of(all, later)) & last) >= ((place - hole) & last)) {
            atomic_store_explicit(&all->places[hole], later, memory_order_release);
            hole = place;
        }
    atomic_store_explicit(&all->places[hole], NULL, memory_order_release);
    tickets_version++;
    entries--;
}

void ticket_directory_free(void)
{
    tickets_in_use = entries = 0;
    for (ticket_directory *all; (all = tickets); free(all))
        tickets = all->older;
}
