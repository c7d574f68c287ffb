/* Choice by measurement: a team tries other algorithms on the program's own calls, and keeps the
 * fastest. runtime/teams/ and runtime/request.c send the program's calls through here on their way
 * to runtime/calls/calls.h, on the calling thread.
 *
 * Each call gets the choice that tuning/search.h has for its kind. That follows from the count of
 * such calls and from times that the ranks have agreed on, so all ranks choose alike, provided that
 * all make every call. Between rounds a call only decrements a counter. */
#ifndef RUNTIME_MEASURING_MEASURING_H
#define RUNTIME_MEASURING_MEASURING_H

#include "runtime/calls/calls.h"
#include "runtime/measuring/kinds.h"

void measuring_prepare_team(coll_team *team);
void measuring_forget_team(coll_team *team);

/* The fast path: counts a call and sets *chosen. Returns the counter of the further calls that may
 * take the same choice, or NULL if this call needs more than counting. */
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

/* The slow paths, for calls for which measuring_count_call has returned NULL. */
coll_status measuring_run(coll_team *team, const operation *wanted);
choice_code measuring_choose(coll_team *team, const operation *wanted, form how);

static ALWAYS_INLINE coll_status measured_call_run(coll_team *team, const operation *wanted)
{
    choice_code chosen;
    uint32_t *rest = measuring_count_call(team, wanted, BLOCKING, &chosen);
    return rest ? call_run(team, wanted, chosen, rest) : measuring_run(team, wanted);
}

/* Returns the choice for a nonblocking or persistent call that is about to start. */
static ALWAYS_INLINE choice_code measured_choice(coll_team *team, const operation *wanted, form how)
{
    choice_code chosen;
    return measuring_count_call(team, wanted, how, &chosen) ? chosen
                                                            : measuring_choose(team, wanted, how);
}

#endif
