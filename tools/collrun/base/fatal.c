#include "tools/collrun/base/fatal.h"

#include "support/status.h"
#include "support/text/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void quit(int status)
{
    if (output_finish(0) != 0 && status == 0)
        status = EXIT_LAUNCH;
    /* Skip the exit handlers: shutting UCX down takes time, and may wait for a host that is
     * gone. */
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

void *granted(void *memory)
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

char *formatted(const char *format, va_list arguments)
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
