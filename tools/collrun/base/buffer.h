/* A growable array of bytes, in which collrun queues data on its way from or to a file descriptor.
 * Running out of memory ends the process. A buffer has no lock. */
#ifndef TOOLS_COLLRUN_BASE_BUFFER_H
#define TOOLS_COLLRUN_BASE_BUFFER_H

#include "tools/collrun/base/fatal.h"

#include <sys/types.h>

/* Starts zeroed. Once anything was added, a NUL follows the bytes. */
typedef struct buffer {
    char *data;
    size_t used, room;
} buffer;

void buffer_add(buffer *to, const void *data, size_t bytes);
void buffer_print(buffer *to, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_drop(buffer *from, size_t bytes);
void buffer_free(buffer *old);
/* Reads once. Returns the bytes added: 0 if none are there yet, and -1 at the end or on failure. */
ssize_t buffer_read(buffer *to, int file);
/* Writes and drops what the file takes. Returns false if it never will take more. */
bool buffer_write(buffer *from, int file);

#endif
