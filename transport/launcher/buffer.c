#include "transport/launcher/buffer.h"

#include "support/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void quit(int status)
{
    fflush(NULL);
    /* Taking UCX apart takes time, and may wait for a host that is gone. */
    _exit(status);
}

void die(int status, const char *format, ...)
{
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *end; (end = strpbrk(text, "\r\n"));)
        *end = ' ';
    say("%s", text);
    quit(status);
}

static void *granted(void *memory)
{
    if (!memory)
        die(EXIT_LAUNCH, "out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return granted(calloc(larger(count, 1), size));
}

void *with_room(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? granted(reallocarray(array, 2 * count + 2, size)) : array;
}

static char *formatted(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
static char *formatted(const char *format, va_list arguments)
{
    char *text;
    return granted(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted(format, arguments);
    va_end(arguments);
    return text;
}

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

void words_add(words *to, const char *word)
{
    to->at = with_room(to->at, to->count, sizeof *to->at);
    to->at[to->count++] = word;
    to->at[to->count] = NULL;
}

words words_split(char *text, const char *separators)
{
    words parts = {0};
    for (const char *word; (word = strsep(&text, separators));)
        if (*word)
            words_add(&parts, word);
    return parts;
}

const char *shell_quoted(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@";
    if (*word && !word[strspn(word, plain)])
        return word;
    buffer quoted = {0};
    buffer_print(&quoted, "'");
    for (; *word; word++)
        buffer_add(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    buffer_print(&quoted, "'");
    return quoted.data;
}

char *shell_line(words command)
{
    buffer line = {0};
    for (int i = 0; i < command.count; i++)
        buffer_print(&line, "%s%s", i ? " " : "", shell_quoted(command.at[i]));
    return line.data;
}
