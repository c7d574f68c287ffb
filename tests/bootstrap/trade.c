/* A rank that trades bytes through its launcher, checks them, and prints "rank R of N on HOST".
 * usage: trade [RANK before|after STATUS]
 * That rank exits with the status before joining, or after the first trade. */
#include "support/basics.h"
#include "transport/bootstrap/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static unsigned char byte_of(int rank, size_t bytes, size_t index)
{
    return (unsigned char)((size_t)rank * 31 + bytes + index * 7);
}

static void must(coll_status status)
{
    if (status) {
        say("%s", coll_error_message());
        _exit(1);
    }
}

static void trade(const bootstrap *job, size_t bytes)
{
    unsigned char *mine = malloc(bytes + 1), *all = calloc(job->size, bytes + 1);
    for (size_t i = 0; i < bytes; i++)
        mine[i] = byte_of(job->rank, bytes, i);
    must(job->allgather(job->context, mine, all, bytes));
    for (int rank = 0; rank < job->size; rank++)
        for (size_t i = 0; i < bytes; i++)
            if (all[rank * bytes + i] != byte_of(rank, bytes, i))
                must(fail(COLL_ERROR_MISMATCH, "byte %zu of rank %d is wrong", i, rank));
    free(mine);
    free(all);
}

static void leave_if_told(char **words, const char *moment)
{
    const char *rank = getenv("PMI_RANK");
    if (words[1] && rank && strcmp(words[1], rank) == 0 && strcmp(words[2], moment) == 0)
        _exit((int)strtol(words[3], NULL, 10));
}

int main(int count, char **words)
{
    (void)count;
    static const size_t lengths[] = {400, 1024, 0, 1, 448, 449, 5000};
    leave_if_told(words, "before");
    bootstrap job;
    must(bootstrap_from_launcher(&job));
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        trade(&job, lengths[i]);
        leave_if_told(words, "after");
    }
    if (job.close)
        job.close(job.context);
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    printf("rank %d of %d on %s\n", job.rank, job.size, host);
    return 0;
}
