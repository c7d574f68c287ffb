#include "transport/launcher/verdict.h"

#include "transport/launcher/fatal.h"

#include <math.h>
#include <stdlib.h>

bool verdict_weigh(verdict *so_far, failure news, double now)
{
    static const double wait[] = {
        [FAILURE_FIRM] = 0, [FAILURE_ECHO] = 0.25, [FAILURE_UNHURRIED] = 1};
    bool first = !so_far->cause.text;
    so_far->due = fmin(first ? INFINITY : so_far->due, now + wait[news.kind]);
    if (!first && (so_far->cause.kind != FAILURE_ECHO || news.kind == FAILURE_ECHO))
        return false;
    free((char *)so_far->cause.text);
    so_far->cause = (failure){news.kind, news.status, text_of("%s", news.text)};
    return true;
}
