/* Parses and formats the words that users type and read: sizes, names and sets of ranks. The
 * settings, the tables, the messages and the tools all use it. The functions keep no state, and
 * allocate nothing. */
#ifndef SUPPORT_TEXT_TEXT_H
#define SUPPORT_TEXT_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* A short string returned by value: printf("%s", size_text(bytes).text). */
typedef struct phrase {
    char text[160];
} phrase;

/* Reads "4096", "64K", "1MiB", "2 gb": units are powers of 1024, in either case. */
bool size_parse(const char *text, size_t *bytes);
/* Formats a size in the shortest exact form that size_parse reads. */
phrase size_text(size_t bytes);

/* Compares two names, ignoring letter case and treating '-' as '_'. */
bool names_equal(const char *a, const char *b);
/* Returns the index of `name` in `names`, compared by names_equal, or -1. */
int name_find(const char *name, const char *const *names, int count);
/* The index of the name that a misspelt one is meant to be, or -1 if none is near. */
int name_nearest(const char *name, const char *const *names, int count);
/* Returns 'Did you mean "x"?' for a misspelt name or, if no name is near, 'Choose from a, b, c.' */
phrase name_hint(const char *name, const char *const *names, int count);

/* Formats a set of ranks as "rank 5" or "ranks 0-6, 9". A long list is cut short with "...". */
phrase ranks_text(const bool *included, int size);

#endif
