/* Writes a file all at once, so that a failure or a signal leaves the old one as it was. */
#ifndef SUPPORT_SYSTEM_WHOLE_FILE_H
#define SUPPORT_SYSTEM_WHOLE_FILE_H

#include "support/status.h"

#include <stdio.h>

typedef struct whole_file {
    FILE *stream;
    char *text;
    size_t bytes;
} whole_file;

/* Whether saving would work now. It changes nothing. */
coll_status whole_file_check(const char *path);
/* A stream into memory, or NULL without any. */
FILE *whole_file_begin(whole_file *out);
/* Ends the stream. An existing file keeps its mode, and a link stays a link. */
coll_status whole_file_save(whole_file *out, const char *path);
/* Ends the stream without saving. */
void whole_file_drop(whole_file *out);

#endif
