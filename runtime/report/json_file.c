#include "runtime/report/json_file.h"

#include "support/basics.h"
#include "support/record_table.h"

#include <errno.h>
#include <string.h>

#define MOST_BYTES (64 * MIB)
/* Parsed, a report takes under ten times its length. Text such as "{},{}" takes eighty times. */
#define MOST_PARSED_BYTES (10 * MOST_BYTES)

/* Estimates the memory that jansson needs for the text, from the punctuation outside its strings.
 */
static size_t parsed_bytes(const char *text, size_t bytes)
{
    enum { OBJECT = 224, LIST = 128, MEMBER = 64, VALUE = 40, QUOTE = 12 };
    size_t total = 0;
    bool in_string = false;
    for (size_t i = 0; i < bytes; i++) {
        char mark = text[i];
        if (mark == '"') {
            in_string = !in_string;
            total += QUOTE;
        } else if (in_string) {
            i += mark == '\\';
            total++;
        } else {
            total += mark == '{'   ? OBJECT
                     : mark == '[' ? LIST
                     : mark == ':' ? MEMBER
                     : mark == ',' ? VALUE
                                   : 0;
        }
    }
    return total;
}

static coll_status parse(const char *text, size_t bytes, json_t **document)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (bytes > MOST_BYTES)
        return fail(COLL_ERROR_SETTING, "a report may have at most 64 MiB");
    if (parsed_bytes(text, bytes) > MOST_PARSED_BYTES)
        return fail(COLL_ERROR_SETTING,
                    "it is no report of libcoll's: it has more values than any report");
    size_t skipped = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t error;
    errno = 0;
    if ((*document = json_loadb(text + skipped, bytes - skipped, 0, &error)))
        return COLL_OK;
    /* Where an allocation fails, jansson gives no place, or blames the token that it was reading.
     */
    return error.line < 0 || errno == ENOMEM
               ? fail_for_memory()
               : fail(COLL_ERROR_SETTING, "line %d: %s", error.line, error.text);
}

coll_status json_file_read(FILE *file, json_t **document)
{
    *document = NULL;
    char *text = pages_take(MOST_BYTES + 1);
    if (!text)
        return fail_for_memory();
    size_t bytes = fread(text, 1, MOST_BYTES + 1, file);
    coll_status status = ferror(file) ? fail(COLL_ERROR_SETTING, "%s",
                                             errno == EISDIR ? "it is a folder" : strerror(errno))
                                      : parse(text, bytes, document);
    pages_give_back(text, MOST_BYTES + 1);
    return status;
}
