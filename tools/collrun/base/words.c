#include "tools/collrun/base/words.h"

#include "tools/collrun/base/buffer.h"

#include <string.h>

void words_add(words *to, const char *word)
{
    to->at = with_room(to->at, to->count, sizeof *to->at);
    to->at[to->count++] = word;
    to->at[to->count] = NULL;
}

words words_split(char *text, const char *separators)
{
    words parts = {0};
    for (const char *word; (word = strsep(&text, separators));)
        if (*word)
            words_add(&parts, word);
    return parts;
}

const char *shell_quoted(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@";
    if (*word && !word[strspn(word, plain)])
        return word;
    buffer quoted = {0};
    buffer_print(&quoted, "'");
    for (; *word; word++)
        buffer_add(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    buffer_print(&quoted, "'");
    return quoted.data;
}

char *shell_line(words command)
{
    buffer line = {0};
    for (int i = 0; i < command.count; i++)
        buffer_print(&line, "%s%s", i ? " " : "", shell_quoted(command.at[i]));
    return line.data;
}
