#include "support/system/program_name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *word_after(const char *word)
{
    return word + strlen(word) + 1;
}

/* Finds the script or module among Python's arguments. NULL if Python runs a -c command or its
 * standard input. */
static const char *python_script(const char *word, const char *end)
{
    for (; word < end; word = word_after(word)) {
        if (word[0] != '-')
            return word;
        /* Option letters may be combined in one word, up to the first that takes a value. */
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

/* NULL unless the command line is Python's, and names a script or module. */
static const char *script_in(const char *words, size_t bytes)
{
    const char *script = strncmp(basename(words), "python", strlen("python")) == 0
                             ? python_script(word_after(words), words + bytes)
                             : NULL;
    return script && *basename(script) ? script : NULL;
}

phrase program_name_in(const char *words, size_t bytes)
{
    const char *script = script_in(words, bytes);
    phrase name;
    snprintf(name.text, sizeof name.text, "%s", basename(script ? script : words));
    return name;
}

/* Reads the start of the process's command line into zeroed memory, and returns its length. */
static size_t read_command_line(file_path *words)
{
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    ssize_t bytes = file < 0 ? 0 : read(file, words->text, sizeof words->text - 2);
    if (file >= 0)
        close(file);
    return bytes > 0 ? (size_t)bytes : 0;
}

phrase program_name(void)
{
    file_path words = {""};
    size_t bytes = read_command_line(&words);
    return program_name_in(bytes ? words.text : program_invocation_short_name, bytes);
}

file_path program_script(void)
{
    file_path words = {""}, path = {""};
    const char *script = script_in(words.text, read_command_line(&words));
    if (script)
        memcpy(path.text, script, strlen(script));
    return path;
}
