/* Choice by measurement: a team tries other algorithms on the program's own calls, and keeps the
 * fastest. These functions make a call as those of progress/calls.h do, with the choice that
 * tuning/search.h has for its kind. Which that is follows from the count of such calls and from
 * what the ranks have agreed, so all ranks choose alike. Between rounds a call pays for a counter.
 */
#ifndef RUNTIME_MEASURING_MEASURING_H
#define RUNTIME_MEASURING_MEASURING_H

#include "runtime/calls/calls.h"
#include "runtime/measuring/kinds.h"

void measuring_prepare_team(coll_team *team);
void measuring_forget_team(coll_team *team);

/* Counts a call, and gives its choice. Returns the count of the further calls that may take it, or
 * NULL if this call needs more than counting. */
static ALWAYS_INLINE uint32_t *measuring_count_call(coll_team *team, const operation *wanted,
                                                    form how, choice_code *chosen)
{
    uint32_t *rest = &team->measuring.unmeasured_calls;
    kind_of_call kind = *rest ? UNMEASURED : kind_of(team, wanted, how);
    measured_calls *calls = kind == UNMEASURED ? NULL : measured_calls_find(team, kind);
    *chosen = calls ? calls->search.best : USUAL_CHOICE;
    rest = calls ? &calls->rest : rest;
    if (!*rest)
        return NULL;
    /* Some ranks may leave out a call without data. */
    *rest -= !collective_does_nothing(wanted->collective, wanted->bytes);
    return rest;
}

/* These two are for such calls. */
coll_status measuring_run(coll_team *team, const operation *wanted);
choice_code measuring_choose(coll_team *team, const operation *wanted, form how);

static ALWAYS_INLINE coll_status measured_call_run(coll_team *team, const operation *wanted)
{
    choice_code chosen;
    uint32_t *rest = measuring_count_call(team, wanted, BLOCKING, &chosen);
    return rest ? call_run(team, wanted, chosen, rest) : measuring_run(team, wanted);
}

/* For the start of a nonblocking or persistent call. */
static ALWAYS_INLINE choice_code measured_choice(coll_team *team, const operation *wanted, form how)
{
    choice_code chosen;
    return measuring_count_call(team, wanted, how, &chosen) ? chosen
                                                            : measuring_choose(team, wanted, how);
}

#endif
