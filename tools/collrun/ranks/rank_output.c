#include "tools/collrun/ranks/rank_output.h"

#include "tools/collrun/process/console.h"
#include "tools/collrun/process/guard.h"

#include <string.h>
#include <sys/ioctl.h>

static void pass_on(stream *from, size_t bytes)
{
    if (bytes)
        record_add(&from->writer->up->output, from->writer->number, from->number,
                   from->unfinished.data, bytes);
    buffer_drop(&from->unfinished, bytes);
}

void stream_close(stream *from)
{
    pass_on(from, from->unfinished.used);
    close_file(&from->file);
}

static ssize_t read_lines(stream *from)
{
    buffer *text = &from->unfinished;
    ssize_t bytes = buffer_read(text, from->file);
    if (bytes < 0)
        stream_close(from);
    if (bytes <= 0)
        return bytes;
    const char *newline = memrchr(text->data + text->used - bytes, '\n', bytes);
    /* Someone at a terminal has to see a prompt before answering it. */
    bool prompts =
        from->writer->number == 0 && from->writer->job->interactive && !newline && text->used < 256;
    if (newline)
        pass_on(from, newline + 1 - text->data);
    if (prompts || text->used >= LONGEST_LINE)
        pass_on(from, text->used);
    return bytes;
}

void stream_read(void *from)
{
    read_lines(from);
}

void stream_drain(stream *from)
{
    int waiting = 0;
    if (from->file < 0 || ioctl(from->file, FIONREAD, &waiting) != 0)
        return;
    for (ssize_t left = waiting, bytes; left >= 0 && (bytes = read_lines(from)) > 0;)
        left -= bytes;
}
