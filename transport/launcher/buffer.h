/* Growing bytes and lists of words. collrun is a program, so where memory runs out it just ends. */
#ifndef TRANSPORT_LAUNCHER_BUFFER_H
#define TRANSPORT_LAUNCHER_BUFFER_H

#include "support/basics.h"

#include <sys/types.h>

/* collrun's own exit statuses. The last three are those of timeout(1) and the shell. */
enum {
    EXIT_USAGE = 2,
    EXIT_TIMEOUT = 124,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL = 128, /* plus its number */
    EXIT_LAUNCH = 255  /* a host, or collrun itself, has failed */
};

_Noreturn void quit(int status);
/* Says one line first. */
_Noreturn void die(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for one more element, in an array that only ever grew this way. */
void *with_room(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Starts zeroed. Once anything was added, a NUL follows the bytes. */
typedef struct buffer {
    char *data;
    size_t used, room;
} buffer;

void buffer_add(buffer *to, const void *data, size_t bytes);
void buffer_print(buffer *to, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_drop(buffer *from, size_t bytes);
void buffer_free(buffer *old);
/* One read. Returns the bytes added: 0 if none are there yet, and -1 at the end or on failure. */
ssize_t buffer_read(buffer *to, int file);
/* Writes and drops what the file takes. Returns false if it never will take more. */
bool buffer_write(buffer *from, int file);

/* Starts zeroed. Once anything was added, a NULL follows the words. They are not copied. */
typedef struct words {
    const char **at;
    int count;
} words;

void words_add(words *to, const char *word);
/* Cuts the text up in place. */
words words_split(char *text, const char *separators);
/* As a shell would have to be told the word. */
const char *shell_quoted(const char *word);
char *shell_line(words command);

#endif
