/* Failures and messages. A function that fails returns a status, and leaves the reason for
 * coll_error_message(). Whoever decides to show it calls say(). */
#ifndef SUPPORT_STATUS_H
#define SUPPORT_STATUS_H

#include <coll/coll.h>

enum { MESSAGE_BYTES = 1024 };

/* Sets this thread's message. The arguments may include the old one. */
void explain_failure(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* return fail(COLL_ERROR_ROOT, "root %d ...", root); A macro, so that analysers see the status. */
#define fail(status, ...) (explain_failure(__VA_ARGS__), (status))
#define fail_for_memory() fail(COLL_ERROR_MEMORY, "out of memory")

/* Writes "libcoll: <text>\n" to stderr in one piece, so that ranks do not mix their lines. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2), cold));
/* A tool speaks under its own name. */
void say_as(const char *name);

#endif
