#include "runtime/job/fingerprints.h"

fingerprints fingerprints_of(const policy *rules)
{
    fingerprints mine = {.version = (uint32_t)hash_text(0, COLL_VERSION)};
    for (int i = 0; i < setting_count; i++)
        if (setting_list[i].agreed)
            mine.settings[i] = (uint32_t)setting_fingerprint(&setting_list[i]);
    for (int i = 0; i < TABLES; i++)
        mine.tables[i] = (uint32_t)table_fingerprint(&rules->tables[i]);
    return mine;
}

coll_status fingerprints_compare(const fingerprints *first, const fingerprints *other,
                                 int other_rank)
{
    static const char *const tables[TABLES] = {"the table in COLL_TUNE", "the table in COLL_TABLE",
                                               "the site's table"};
    const char *differs = first->version != other->version ? "libcoll's version" : NULL;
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
