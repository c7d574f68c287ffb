#include "runtime/job/agreement.h"

#include "support/system/passing_array.h"
#include "transport/network/ucx_shim.h"

#include <stdio.h>
#include <stdlib.h>

void *room_for_each_rank(job *self, size_t bytes)
{
    void *room = passing_array_take((size_t)self->bootstrap.size * bytes);
    if (!room)
        job_desert(self, fail_for_memory());
    return room;
}

/* The keeper may still need this rank's MPI library to progress, to finish an exchange. */
static void poll_host(void *context)
{
    const job *self = context;
    if (self->host.progress)
        self->host.progress(false);
}

void *work_out_once_a_node(job *self, size_t bytes, bool lasts,
                           bool (*write)(job *self, void *memory, void *context), void *context)
{
    directory *shared = &self->directory;
    void *memory = directory_add(shared, bytes, lasts);
    bool written = memory && (shared->is_keeper ? write(self, memory, context)
                                                : directory_await(shared, poll_host, self));
    if (shared->is_keeper)
        directory_publish(shared, written);
    if (!written)
        job_desert(self, fail_for_memory());
    return written ? memory : NULL;
}

/* A summary of the ranks' statuses. In the directory, the ranks' parts follow it. */
typedef struct outcome {
    _Alignas(max_align_t) coll_status of_bootstrap;
    coll_status first_failure;
    int failed, failed_rank;
} outcome;

static void count_status(outcome *sum, coll_status status, int rank)
{
    if (status != COLL_OK && sum->failed++ == 0) {
        sum->first_failure = status;
        sum->failed_rank = rank;
    }
}

/* A rank's status, and then its part. */
typedef struct record {
    char *data;
    size_t bytes;
} record;

static coll_status gather(job *self, const record *mine, void *all)
{
    const bootstrap *ranks = &self->bootstrap;
    if (ranks->gather_to_receivers)
        return ranks->gather_to_receivers(ranks->context, mine->data, all, mine->bytes);
    void *unwanted = all ? NULL : room_for_each_rank(self, mine->bytes);
    coll_status status = all || unwanted ? ranks->allgather(ranks->context, mine->data,
                                                            all ? all : unwanted, mine->bytes)
                                         : COLL_ERROR_MEMORY;
    passing_array_free(unwanted, (size_t)ranks->size * mine->bytes);
    return status;
}

static bool gather_parts(job *self, void *memory, void *context)
{
    const record *mine = context;
    outcome *sum = memory;
    char *all = (char *)(sum + 1);
    size_t part_bytes = mine->bytes - sizeof(coll_status);
    sum->of_bootstrap = gather(self, mine, all);
    for (int rank = 0; sum->of_bootstrap == COLL_OK && rank < self->bootstrap.size; rank++) {
        const char *theirs = all + (size_t)rank * mine->bytes;
        coll_status status;
        memcpy(&status, theirs, sizeof status);
        count_status(sum, status, rank);
        memmove(all + (size_t)rank * part_bytes, theirs + sizeof status, part_bytes);
    }
    return true;
}

/* Gathers all ranks' statuses and parts, each part padded with zeros to `padded` bytes. Returns
 * NULL if the exchange itself has failed. */
static const outcome *exchange(job *self, coll_status *status, const void *part, size_t bytes,
                               size_t padded, bool lasts)
{
    record mine = {calloc(1, sizeof *status + padded), sizeof *status + padded};
    if (!mine.data) {
        *status = job_desert(self, fail_for_memory());
        return NULL;
    }
    memcpy(mine.data, status, sizeof *status);
    memcpy(mine.data + sizeof *status, part, bytes);
    *status = self->directory.is_keeper ? COLL_OK : gather(self, &mine, NULL);
    const outcome *sum = NULL;
    if (*status == COLL_OK) {
        sum = work_out_once_a_node(self, sizeof *sum + (size_t)self->bootstrap.size * mine.bytes,
                                   lasts, gather_parts, &mine);
        *status = sum ? sum->of_bootstrap : COLL_ERROR_MEMORY;
        if (sum && *status != COLL_OK && !self->directory.is_keeper)
            explain_failure("the node's first rank could not hear from the others");
    }
    free(mine.data);
    return *status == COLL_OK ? sum : NULL;
}

static coll_status conclude(job *self, const outcome *sum)
{
    if (!sum->failed)
        return COLL_OK;
    coll_status status = COLL_OK;
    const char *mine = coll_error_message();
    const outcome *reasons = exchange(self, &status, mine, strlen(mine), MESSAGE_BYTES, false);
    if (!reasons)
        return status;
    const char *reason = (const char *)(reasons + 1) + (size_t)sum->failed_rank * MESSAGE_BYTES;
    return sum->failed == self->bootstrap.size
               ? fail(sum->first_failure, "%s", reason)
               : fail(sum->first_failure, "on rank %d: %s", sum->failed_rank, reason);
}

coll_status agree_on_most(job *self, coll_status mine, uint32_t *value)
{
    const bootstrap *ranks = &self->bootstrap;
    struct {
        coll_status status;
        uint32_t value;
    } own = {mine, *value}, *all = room_for_each_rank(self, sizeof *all);
    if (!all)
        return COLL_ERROR_MEMORY;
    outcome sum = {ranks->allgather(ranks->context, &own, all, sizeof own)};
    for (int rank = 0; sum.of_bootstrap == COLL_OK && rank < ranks->size; rank++) {
        count_status(&sum, all[rank].status, rank);
        *value = (uint32_t)larger(*value, all[rank].value);
    }
    passing_array_free(all, (size_t)ranks->size * sizeof *all);
    return sum.of_bootstrap != COLL_OK ? sum.of_bootstrap : conclude(self, &sum);
}

coll_status agree_on_status(job *self, coll_status mine)
{
    return agree_on_most(self, mine, &(uint32_t){0});
}

coll_status agree_on_parts(job *self, coll_status mine, const void *part, size_t bytes, bool lasts,
                           const void **all)
{
    const outcome *sum = exchange(self, &mine, part, bytes, bytes, lasts);
    *all = sum ? sum + 1 : NULL;
    return sum ? conclude(self, sum) : mine;
}

coll_status agree_on_padded(job *self, coll_status mine, const void *part, size_t bytes, bool lasts,
                            const char **all, size_t *each)
{
    uint32_t longest = (uint32_t)bytes;
    coll_status status = agree_on_most(self, mine, &longest);
    const outcome *sum =
        status == COLL_OK ? exchange(self, &status, part, bytes, longest, lasts) : NULL;
    *all = sum ? (const char *)(sum + 1) : NULL;
    *each = longest;
    return status;
}

coll_status agree_on_addresses(job *self, coll_status mine, shim *opened)
{
    size_t bytes = 0, each;
    const void *address = mine == COLL_OK ? ucx_shim_address(opened, &bytes) : "";
    const char *all;
    coll_status status = agree_on_padded(self, mine, address, bytes, true, &all, &each);
    if (status == COLL_OK)
        ucx_shim_set_peers(opened, all, each);
    return status;
}
