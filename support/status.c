#include "support/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_BYTES];
static const char *speaker = "libcoll";

const char *coll_error_message(void)
{
    return message;
}

void explain_failure(const char *format, ...)
{
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, sizeof text);
}

void say(const char *format, ...)
{
    char text[2 * MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\n", speaker, text);
}

void say_as(const char *name)
{
    speaker = name;
}
