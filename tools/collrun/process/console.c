#include "tools/collrun/process/console.h"

#include "support/status.h"
#include "tools/collrun/process/guard.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct record_head {
    uint32_t rank, stream, bytes;
} record_head;

void record_add(buffer *records, int rank, int stream, const char *text, size_t bytes)
{
    record_head head = {htonl(rank), htonl(stream), htonl((uint32_t)bytes)};
    buffer_add(records, &head, sizeof head);
    buffer_add(records, text, bytes);
}

static bool write_all(buffer *text, int file)
{
    while (buffer_write(text, file) && text->used && !guard_grace_is_over())
        poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
    return text->used == 0;
}

static void *copy_input(void *destination)
{
    int *file = destination;
    buffer text = {0};
    for (bool open = true; open;) {
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
        errno = 0;
        if (buffer_read(&text, STDIN_FILENO) >= 0)
            open = write_all(&text, *file);
        else if ((open = errno == EIO && tcgetpgrp(STDIN_FILENO) > 0))
            usleep(200000); /* collrun is in the background, so try again later */
    }
    close_file(file);
    buffer_free(&text);
    return NULL;
}

static void start_copying_input(int destination)
{
    static int file;
    file = destination;
    /* With SIGTTIN blocked, reading the terminal from the background fails and stops nothing. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, copy_input, &file) != 0)
        die(EXIT_LAUNCH, "cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Who left a file's last line unfinished, if anyone. */
typedef struct open_line {
    bool open;
    int rank, stream;
} open_line;

static void render(buffer *out, open_line *line, int rank, int stream, const char *text,
                   size_t bytes, bool label)
{
    if (line->open && (line->rank != rank || line->stream != stream)) {
        buffer_add(out, "\n", 1);
        line->open = false;
    }
    label &= rank != NO_RANK;
    for (const char *end = text + bytes, *next; text < end; text = next) {
        const char *newline = label ? memchr(text, '\n', end - text) : NULL;
        next = newline ? newline + 1 : end;
        if (label && !line->open)
            buffer_print(out, "[%d] ", rank);
        buffer_add(out, text, next - text);
        *line = (open_line){next[-1] != '\n', rank, stream};
    }
}

static bool streams_share_a_file(void)
{
    struct stat out, error;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           out.st_dev == error.st_dev && out.st_ino == error.st_ino;
}

static bool has_whole_record(const buffer *records, size_t at, record_head *head)
{
    if (records->used - at < sizeof *head)
        return false;
    memcpy(head, records->data + at, sizeof *head);
    *head = (record_head){ntohl(head->rank), ntohl(head->stream), ntohl(head->bytes)};
    return records->used - at - sizeof *head >= head->bytes;
}

static int status_after_failed_write(void)
{
    if (guard_grace_is_over())
        return EXIT_LAUNCH;
    if (errno == EPIPE)
        return EXIT_SIGNAL + SIGPIPE;
    say("cannot write the job's output: %s; ending the job", strerror(errno));
    return EXIT_LAUNCH;
}

int console_serve(int input, int output, bool label)
{
    start_copying_input(input);
    open_line lines[2] = {0};
    bool shared = streams_share_a_file();
    buffer records = {0}, text = {0};
    int status = 0;
    while (!status && !guard_grace_is_over() && buffer_read(&records, output) >= 0) {
        size_t at = 0;
        for (record_head head; !status && has_whole_record(&records, at, &head); at += head.bytes) {
            at += sizeof head;
            int stream = head.stream == STDOUT_FILENO ? STDOUT_FILENO : STDERR_FILENO;
            render(&text, &lines[stream == STDERR_FILENO && !shared], (int)head.rank, stream,
                   records.data + at, head.bytes, label);
            if (!write_all(&text, stream))
                status = status_after_failed_write();
        }
        buffer_drop(&records, at);
    }
    close(output);
    buffer_free(&records);
    buffer_free(&text);
    return status;
}
