#include "runtime/job/meeting.h"

#include "runtime/job/agreement.h"
#include "support/system/passing_array.h"
#include "transport/shared_memory/file_passing.h"

#include <unistd.h>

enum { DIRECTORY_FILE, POOL_FILE, NAP_MICROSECONDS = 50 };

/* What each rank tells all others in the first exchange. Every rank holds all contacts in private
 * memory, so this must stay small. */
typedef struct contact {
    uint64_t node;
    int32_t pid, files[NODE_FILES];
    uint32_t namespaces;
} contact;

static int keeper_of(const contact *all, int rank)
{
    int keeper = 0;
    while (all[keeper].node != all[rank].node)
        keeper++;
    return keeper;
}

/* Whether some node has ranks in different namespaces. `table` has room for `size` entries, and
 * serves as a hash table from a node to its first rank plus 1. */
static bool any_node_has_containers(const contact *all, int size, int *table)
{
    memset(table, 0, (size_t)size * sizeof *table);
    for (int rank = 0; rank < size; rank++) {
        size_t place = all[rank].node % (size_t)size;
        while (table[place] && all[table[place] - 1].node != all[rank].node)
            place = (place + 1) % (size_t)size;
        if (!table[place])
            table[place] = rank + 1;
        if (all[table[place] - 1].namespaces != all[rank].namespaces)
            return true;
    }
    return false;
}

static void await_files(const job *self, int link, int files[NODE_FILES])
{
    while (!file_receive(link, files)) {
        /* The keeper may still need this rank's MPI library to finish the last exchange. */
        if (self->host.progress)
            self->host.progress(false);
        usleep(NAP_MICROSECONDS);
    }
}

/* Gives the keeper's files to the ranks in other namespaces. Ranks that cannot ask for them are put
 * on a node of their own. `room` has space for a file_offer from each rank. */
static coll_status pass_files(job *self, contact *all, void *room, int received[NODE_FILES])
{
    const bootstrap *ranks = &self->bootstrap;
    int keeper = keeper_of(all, ranks->rank), link = -1;
    file_server server = {{0}, {-1, -1, -1}};
    if (keeper == ranks->rank)
        file_server_open(&server);
    coll_status status = ranks->allgather(ranks->context, &server.offer, room, sizeof server.offer);
    bool asks = all[keeper].namespaces != all[ranks->rank].namespaces;
    if (status == COLL_OK && asks)
        link = file_request(((const file_offer *)room)[keeper]);
    bool is_sealed_off = asks && link < 0;
    if (status == COLL_OK)
        status = ranks->allgather(ranks->context, &is_sealed_off, room, sizeof is_sealed_off);
    file_server_finish(&server, all[ranks->rank].files);
    if (link >= 0)
        await_files(self, link, received);
    for (int rank = 0; status == COLL_OK && rank < ranks->size; rank++)
        if (((const bool *)room)[rank])
            all[rank].node = hash_word(all[rank].node, all[rank].namespaces);
    return status;
}

static coll_status join_keeper(job *self, contact *all, void *room, bool may_share, meeting *met)
{
    int rank = self->bootstrap.rank, size = self->bootstrap.size, files[NODE_FILES] = {-1, -1};
    self->has_containers = any_node_has_containers(all, size, room);
    coll_status status = self->has_containers ? pass_files(self, all, room, files) : COLL_OK;
    met->node = all[rank].node;
    for (int other = 0; other < size; other++)
        if (all[other].node == met->node && all[other].namespaces != all[rank].namespaces)
            met->knows_processes = false;
    const contact *keeper = &all[keeper_of(all, rank)];
    if (keeper == &all[rank])
        return status;
    for (int i = 0; keeper->namespaces == all[rank].namespaces && i < NODE_FILES; i++)
        if (files[i] < 0 && keeper->files[i] >= 0)
            files[i] = file_open_of(keeper->pid, keeper->files[i]);
    if (may_share)
        directory_join(&self->directory, files[DIRECTORY_FILE]);
    else if (files[DIRECTORY_FILE] >= 0)
        close(files[DIRECTORY_FILE]);
    if (met->pool_file >= 0)
        close(met->pool_file);
    met->pool_file = files[POOL_FILE];
    return status;
}

coll_status meet_node(job *self, bool may_share, meeting *met)
{
    const bootstrap *ranks = &self->bootstrap;
    directory_create(&self->directory, may_share && ranks->size > 1);
    *met = (meeting){locality_node(), pool_file_create(), true};
    contact mine = {
        met->node, getpid(), {self->directory.file, met->pool_file}, namespaces_of_process()};
    size_t each = sizeof mine + sizeof(file_offer);
    contact *all = room_for_each_rank(self, each);
    if (!all)
        return COLL_ERROR_MEMORY;
    coll_status status = ranks->allgather(ranks->context, &mine, all, sizeof mine);
    if (status == COLL_OK)
        status = join_keeper(self, all, all + ranks->size, may_share, met);
    passing_array_free(all, (size_t)ranks->size * each);
    return status == COLL_OK && ranks->choose_receivers
               ? ranks->choose_receivers(ranks->context, self->directory.is_keeper)
               : status;
}
