/* Lists of strings, in which collrun keeps command lines and environments, and their quoting for a
 * shell. A list does not own its strings, so they must outlive it. */
#ifndef TOOLS_COLLRUN_BASE_WORDS_H
#define TOOLS_COLLRUN_BASE_WORDS_H

/* Starts zeroed. Once anything was added, a NULL follows the words. They are not copied. */
typedef struct words {
    const char **at;
    int count;
} words;

void words_add(words *to, const char *word);
/* Splits the text in place, and skips empty words. */
words words_split(char *text, const char *separators);
/* The word, quoted for a shell if it needs that. */
const char *shell_quoted(const char *word);
char *shell_line(words command);

#endif
