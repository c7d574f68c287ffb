/* Choice by measurement: a team tries other algorithms on the program's own calls, and keeps the
 * fastest. These functions make a call as those of progress/calls.h do, with the choice that
 * tuning/search.h has for its kind. Which that is follows from the count of such calls and from
 * what the ranks have agreed, so all ranks choose alike. Between rounds a call pays for a counter.
 */
#ifndef RUNTIME_MEASURING_MEASURING_H
#define RUNTIME_MEASURING_MEASURING_H

#include "runtime/measuring/kinds.h"
#include "runtime/progress/calls.h"

void measuring_prepare_team(coll_team *team);
void measuring_forget_team(coll_team *team);

/* Counts a call, and gives its choice. Returns false instead if the call needs more than that. */
static ALWAYS_INLINE bool measuring_is_at_rest(coll_team *team, const operation *wanted, form how,
                                               choice_code *chosen)
{
    *chosen = USUAL_CHOICE;
    if (team->measuring.unmeasured_calls) {
        team->measuring.unmeasured_calls--;
        return true;
    }
    measured_calls *calls = measured_calls_find(team, kind_of(team, wanted, how));
    if (!calls || !calls->rest)
        return false;
    calls->rest--;
    *chosen = calls->search.best;
    return true;
}

/* These two are for such calls. */
coll_status measuring_run(coll_team *team, const operation *wanted);
choice_code measuring_choose(coll_team *team, const operation *wanted, form how);

static ALWAYS_INLINE coll_status measured_call_run(coll_team *team, const operation *wanted)
{
    choice_code chosen;
    return measuring_is_at_rest(team, wanted, BLOCKING, &chosen) ? call_run(team, wanted, chosen)
                                                                 : measuring_run(team, wanted);
}

/* For the start of a nonblocking or persistent call. */
static ALWAYS_INLINE choice_code measured_choice(coll_team *team, const operation *wanted, form how)
{
    choice_code chosen;
    return measuring_is_at_rest(team, wanted, how, &chosen) ? chosen
                                                            : measuring_choose(team, wanted, how);
}

#endif
