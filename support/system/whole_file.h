/* Writes a file atomically: the text is collected in memory, written to a temporary file and
 * renamed, so that a failure or a signal leaves the old file as it was. The tuning tables and the
 * tools' outputs are written this way. End each whole_file_begin that succeeds with either
 * whole_file_save or whole_file_drop. */
#ifndef SUPPORT_SYSTEM_WHOLE_FILE_H
#define SUPPORT_SYSTEM_WHOLE_FILE_H

#include "support/status.h"

#include <stdio.h>

typedef struct whole_file {
    FILE *stream;
    char *text;
    size_t bytes;
} whole_file;

/* Tests whether saving to `path` would work now, without changing that file. */
coll_status whole_file_check(const char *path);
/* Returns a stream that writes into memory, or NULL without memory. */
FILE *whole_file_begin(whole_file *out);
/* Closes the stream and saves its text. An existing file keeps its mode, and a symbolic link stays
 * a link. */
coll_status whole_file_save(whole_file *out, const char *path);
/* Closes the stream without saving. */
void whole_file_drop(whole_file *out);

#endif
