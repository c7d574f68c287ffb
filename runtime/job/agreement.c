#include "runtime/job/agreement.h"

#include "transport/network/ucx_shim.h"

#include <stdio.h>
#include <stdlib.h>

static coll_status share_failure(job *self, coll_status status, int failed_rank, bool all_failed)
{
    const bootstrap *ranks = &self->bootstrap;
    char mine[MESSAGE_BYTES] = "", *all = malloc((size_t)ranks->size * sizeof mine);
    if (!all)
        return job_desert(self, fail_for_memory());
    snprintf(mine, sizeof mine, "%s", coll_error_message());
    if (ranks->allgather(ranks->context, mine, all, sizeof mine) == COLL_OK) {
        const char *reason = all + (size_t)failed_rank * sizeof mine;
        if (all_failed)
            explain_failure("%s", reason);
        else
            explain_failure("on rank %d: %s", failed_rank, reason);
    }
    free(all);
    return status;
}

coll_status agree(job *self, coll_status mine, const void *part, size_t bytes, void **all)
{
    const bootstrap *ranks = &self->bootstrap;
    size_t each = sizeof mine + bytes;
    char *records = malloc(((size_t)ranks->size + 1) * each);
    *all = NULL;
    if (!records)
        return job_desert(self, fail_for_memory());
    char *own = records + (size_t)ranks->size * each;
    memcpy(own, &mine, sizeof mine);
    memcpy(own + sizeof mine, part, bytes);
    coll_status status = ranks->allgather(ranks->context, own, records, each),
                first_failure = COLL_OK;
    int failed = 0, failed_rank = 0;
    for (int rank = 0; status == COLL_OK && rank < ranks->size; rank++) {
        coll_status theirs;
        memcpy(&theirs, records + (size_t)rank * each, sizeof theirs);
        memmove(records + (size_t)rank * bytes, records + (size_t)rank * each + sizeof theirs,
                bytes);
        if (theirs != COLL_OK && failed++ == 0) {
            first_failure = theirs;
            failed_rank = rank;
        }
    }
    if (status == COLL_OK && !failed) {
        *all = records;
        return COLL_OK;
    }
    free(records);
    return status != COLL_OK
               ? status
               : share_failure(self, first_failure, failed_rank, failed == ranks->size);
}

coll_status agree_on_status(job *self, coll_status mine)
{
    void *nothing;
    coll_status status = agree(self, mine, "", 0, &nothing);
    free(nothing);
    return status;
}

coll_status agree_on_padded(job *self, coll_status mine, const void *part, size_t bytes, char **all,
                            size_t *each)
{
    size_t *lengths;
    coll_status status = agree(self, mine, &bytes, sizeof bytes, (void **)&lengths);
    *each = 1;
    for (int rank = 0; lengths && rank < self->bootstrap.size; rank++)
        *each = larger(*each, lengths[rank]);
    free(lengths);
    if (status != COLL_OK)
        return status;
    char *padded = calloc(1, *each);
    if (!padded)
        return job_desert(self, fail_for_memory());
    status = agree(self, COLL_OK, memcpy(padded, part, bytes), *each, (void **)all);
    free(padded);
    return status;
}

coll_status agree_on_addresses(job *self, coll_status mine, shim *opened, char **addresses)
{
    size_t bytes = 0, each;
    const void *address = mine == COLL_OK ? ucx_shim_address(opened, &bytes) : "";
    coll_status status = agree_on_padded(self, mine, address, bytes, addresses, &each);
    for (int rank = 0; status == COLL_OK && rank < self->bootstrap.size; rank++)
        ucx_shim_set_peer(opened, rank, *addresses + (size_t)rank * each);
    return status;
}

fingerprints fingerprints_of_job(job *self)
{
    fingerprints mine = {0};
    for (int i = 0; i < setting_count; i++)
        if (setting_list[i].agreed)
            mine.settings[i] = (uint32_t)setting_fingerprint(&setting_list[i]);
    for (int i = 0; i < TABLES; i++)
        mine.tables[i] = (uint32_t)table_fingerprint(&self->policy.tables[i]);
    return mine;
}

coll_status fingerprints_compare(const fingerprints *first, const fingerprints *other,
                                 int other_rank)
{
    static const char *const tables[TABLES] = {"the table in COLL_TABLE", "the site's table",
                                               "the built-in table, and so libcoll's version,"};
    const char *differs = NULL;
    for (int i = 0; i < TABLES; i++)
        if (first->tables[i] != other->tables[i])
            differs = tables[i];
    for (int i = 0; i < setting_count; i++)
        if (first->settings[i] != other->settings[i])
            differs = setting_list[i].name;
    return differs ? fail(COLL_ERROR_SETTING,
                          "%s differs between rank 0 and rank %d; all ranks need the same", differs,
                          other_rank)
                   : COLL_OK;
}
