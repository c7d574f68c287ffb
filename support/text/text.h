/* The words that users type and read: sizes, names and sets of ranks. */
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
/* The shortest exact form that size_parse reads. */
phrase size_text(size_t bytes);

/* Equal but for letter case and '-' against '_'. */
bool names_equal(const char *a, const char *b);
/* The index of the name among count, or -1. */
int name_find(const char *name, const char *const *names, int count);
/* The index of the name that a misspelt one is meant to be, or -1 if none is near. */
int name_nearest(const char *name, const char *const *names, int count);
/* 'Did you mean "x"?' or, where none is near, 'Choose from a, b, c.' */
phrase name_hint(const char *name, const char *const *names, int count);

/* "rank 5" or "ranks 0-6, 9", cut short with "..." where long. */
phrase ranks_text(const bool *included, int size);

#endif
