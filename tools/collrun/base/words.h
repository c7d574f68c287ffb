/* Lists of words, and how a shell spells them. */
#ifndef TOOLS_COLLRUN_BASE_WORDS_H
#define TOOLS_COLLRUN_BASE_WORDS_H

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
