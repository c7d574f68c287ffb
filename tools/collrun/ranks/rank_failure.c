#include "tools/collrun/ranks/rank_failure.h"

#include "tools/collrun/process/guard.h"

#include <coll/coll.h>
#include <stdio.h>
#include <sys/wait.h>

void rank_report(const rank *culprit, failure_kind kind, int status, const char *what)
{
    const launch *job = culprit->job;
    char sequel[64] = "";
    if (job->size > 2)
        snprintf(sequel, sizeof sequel, "; ending the other %d ranks", job->size - 1);
    uplink_report(culprit->up, kind, status, "rank %d (%s) %s%s", culprit->number,
                  job->hosts[job->host_of[culprit->number]].name, what,
                  job->size == 2 ? "; ending the other rank" : sequel);
}

static bool could_be_secondary(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) == 1 || WEXITSTATUS(status) == COLL_ERROR_PEER
                             : WTERMSIG(status) == SIGABRT || WTERMSIG(status) == SIGPIPE;
}

void rank_judge_exit(const rank *ended, int status)
{
    bool in_job = ended->joined && !ended->left;
    if (ended->aborted)
        return;
    if (status != 0)
        rank_report(ended,
                    ended->left                            ? FAILURE_AT_EXIT
                    : in_job && could_be_secondary(status) ? FAILURE_SECONDARY
                                                           : FAILURE_PRIMARY,
                    WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status),
                    ending_text(status).text);
    else if (in_job && ended->job->size > 1)
        rank_report(ended, FAILURE_AT_EXIT, 1, "exited without finalizing");
}
