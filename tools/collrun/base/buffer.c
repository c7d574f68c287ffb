#include "tools/collrun/base/buffer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void buffer_add(buffer *to, const void *data, size_t bytes)
{
    if (!to->data || to->used + bytes >= to->room) {
        to->room = 2 * to->room + bytes + 1;
        to->data = granted(realloc(to->data, to->room));
    }
    if (bytes)
        memcpy(to->data + to->used, data, bytes);
    to->used += bytes;
    to->data[to->used] = '\0';
}

void buffer_print(buffer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    buffer_add(to, text, strlen(text));
    free(text);
}

void buffer_drop(buffer *from, size_t bytes)
{
    if (bytes == 0)
        return;
    from->used -= bytes;
    memmove(from->data, from->data + bytes, from->used + 1);
}

void buffer_free(buffer *old)
{
    free(old->data);
    *old = (buffer){0};
}

ssize_t buffer_read(buffer *to, int file)
{
    char piece[64 * KIB];
    ssize_t bytes = read(file, piece, sizeof piece);
    if (bytes <= 0)
        return bytes < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
    buffer_add(to, piece, bytes);
    return bytes;
}

bool buffer_write(buffer *from, int file)
{
    ssize_t bytes = from->used ? write(file, from->data, from->used) : 0;
    if (bytes < 0)
        return errno == EAGAIN || errno == EINTR;
    buffer_drop(from, bytes);
    return true;
}
