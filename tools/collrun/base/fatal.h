/* Exiting and allocating, for all of collrun. It is a program and not a library, so it simply exits
 * when memory runs out, and no caller checks an allocation. The text from text_of and formatted
 * comes from malloc. */
#ifndef TOOLS_COLLRUN_BASE_FATAL_H
#define TOOLS_COLLRUN_BASE_FATAL_H

#include "support/basics.h"

#include <stdarg.h>

/* collrun's own exit statuses. The last three are those of timeout(1) and the shell. */
enum {
    EXIT_USAGE = 2,
    EXIT_TIMEOUT = 124,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL = 128, /* plus the signal's number */
    EXIT_LAUNCH = 255  /* a host, or collrun itself, has failed */
};

_Noreturn void quit(int status);
/* Prints one line, and exits. */
_Noreturn void die(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns the result of an allocation, or exits if it is NULL. */
void *granted(void *memory) __attribute__((returns_nonnull));
/* Allocates zeroed memory. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for one more element, in an array that only ever grew this way. */
void *with_room(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *formatted(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

#endif
