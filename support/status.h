/* Error reporting for all layers. A function that fails returns a status, and leaves the reason in
 * a thread-local buffer, which coll_error_message() returns. Failing prints nothing: the caller
 * that decides to show the message calls say(). */
#ifndef SUPPORT_STATUS_H
#define SUPPORT_STATUS_H

#include <coll/coll.h>

enum { MESSAGE_BYTES = 1024 };

/* Sets this thread's error message. The arguments may include the old message. */
void explain_failure(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* Sets the message and yields the status, as in: return fail(COLL_ERROR_ROOT, "root %d ...", root);
 * It is a macro so that static analysers can see the status. */
#define fail(status, ...) (explain_failure(__VA_ARGS__), (status))
#define fail_for_memory() fail(COLL_ERROR_MEMORY, "out of memory")

/* Writes "libcoll: <text>\n" to stderr in one piece, so that ranks do not mix their lines. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2), cold));
/* Replaces "libcoll" at the start of messages, for a tool. The name is not copied. */
void say_as(const char *name);

#endif
