#include "tools/collrun/control/failure.h"

#include "tools/collrun/base/fatal.h"

#include <math.h>
#include <stdlib.h>

bool job_failure_note(job_failure *so_far, failure news, double now)
{
    static const double wait[] = {
        [FAILURE_PRIMARY] = 0, [FAILURE_SECONDARY] = 0.25, [FAILURE_AT_EXIT] = 1};
    bool first = !so_far->cause.text;
    so_far->due = fmin(first ? INFINITY : so_far->due, now + wait[news.kind]);
    if (!first && (so_far->cause.kind != FAILURE_SECONDARY || news.kind == FAILURE_SECONDARY))
        return false;
    free((char *)so_far->cause.text);
    so_far->cause = (failure){news.kind, news.status, text_of("%s", news.text)};
    return true;
}
