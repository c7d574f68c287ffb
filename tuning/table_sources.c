/* Loads tables from a file or from a text. table_json.c does the parsing. */
#include "tuning/table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

coll_status table_read(const char *path, table *loaded)
{
    return table_read_document(path, loaded, NULL);
}

coll_status table_parse(const char *name, const char *text, size_t bytes, table *loaded)
{
    return table_parse_document(name, text, bytes, loaded, NULL);
}

coll_status table_read_document(const char *path, table *loaded, struct json_t **document)
{
    *loaded = (table){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(COLL_ERROR_SETTING, "%s: %s", path, strerror(errno));
    char *text = malloc(TABLE_MOST_BYTES + 1);
    size_t bytes = text ? fread(text, 1, TABLE_MOST_BYTES + 1, file) : 0;
    coll_status status = !text          ? fail_for_memory()
                         : ferror(file) ? fail(COLL_ERROR_SETTING, "%s: %s", path, strerror(errno))
                                        : table_parse_document(path, text, bytes, loaded, document);
    fclose(file);
    free(text);
    return status;
}

coll_status table_read_if_written(const char *path, table *loaded, struct json_t **document)
{
    struct stat facts;
    *loaded = (table){0};
    bool is_written =
        stat(path, &facts) == 0 ? facts.st_size || !S_ISREG(facts.st_mode) : errno != ENOENT;
    return is_written ? table_read_document(path, loaded, document) : COLL_OK;
}
