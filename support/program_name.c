#include "support/program_name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *word_after(const char *word)
{
    return word + strlen(word) + 1;
}

/* NULL where Python runs a command or its input. */
static const char *python_script(const char *word, const char *end)
{
    for (; word < end; word = word_after(word)) {
        if (word[0] != '-')
            return word;
        /* Letters may stand together, up to the first that takes a value. */
        const char *letter = word[1] == '-' ? NULL : strpbrk(word, "cmWX");
        if (!word[1] || (letter && *letter == 'c'))
            return NULL;
        if (!letter)
            continue;
        const char *value = letter[1] ? letter + 1 : (word = word_after(word));
        /* mpi4py's own modules run the script that follows. */
        if (*letter == 'm' && value < end && strncmp(value, "mpi4py", strlen("mpi4py")) != 0)
            return value;
    }
    return NULL;
}

phrase program_name_in(const char *words, size_t bytes)
{
    const char *script = strncmp(basename(words), "python", strlen("python")) == 0
                             ? python_script(word_after(words), words + bytes)
                             : NULL;
    phrase name;
    snprintf(name.text, sizeof name.text, "%s",
             basename(script && *basename(script) ? script : words));
    return name;
}

phrase program_name(void)
{
    char words[4096] = "";
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    ssize_t bytes = file < 0 ? 0 : read(file, words, sizeof words - 2);
    if (file >= 0)
        close(file);
    return bytes > 0 ? program_name_in(words, (size_t)bytes)
                     : program_name_in(program_invocation_short_name, 0);
}
