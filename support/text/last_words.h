/* say_last_words prints a message that an abort may follow, and waits until the launcher has read
 * it. A launcher reads a rank's stderr from a pipe, while an abort reaches it by another channel,
 * and Hydra then drops what is still in the pipe. The code is inline because the preloaded library
 * links nothing but libc. */
#ifndef SUPPORT_TEXT_LAST_WORDS_H
#define SUPPORT_TEXT_LAST_WORDS_H

#include "support/basics.h"
#include "support/status.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The wait is limited, so that a stalled reader cannot keep the job from ending. */
#define LAST_WORDS_SECONDS 1.0

static inline void await_stderr_reader(void)
{
    struct stat file;
    if (fstat(STDERR_FILENO, &file) != 0 || !S_ISFIFO(file.st_mode))
        return;
    double deadline = seconds_now() + LAST_WORDS_SECONDS;
    for (int unread = 0;
         ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread > 0 && seconds_now() < deadline;)
        usleep(200);
}

#define say_last_words(...) (say(__VA_ARGS__), await_stderr_reader())

#endif
