/* The way of a call: from its description, through the plan cache, to the executor. */
#include "runtime/operation.h"

#include "runtime/backoff.h"
#include "runtime/diagnosis/check.h"
#include "runtime/diagnosis/lateness.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/engine.h"
#include "runtime/report.h"
#include "runtime/team.h"

#include <stdio.h>
#include <stdlib.h>

/* Calls up to this size do as well with a small area of the pool. */
#define FITS_SMALL_AREA (8 * KIB)
/* Calls that never have to wait still give the host a turn after this much work, or a program that
 * loops on them until a message has gone would never end. A call counts for some bytes more. */
#define WORK_BETWEEN_POLLS (256 * KIB)
#define WORK_OF_A_CALL (4 * KIB)

/* The same on all ranks. */
static bool deserves_large_area(const coll_team *team, const operation *wanted)
{
    collective kind = wanted->collective;
    bool in_blocks = collective_has_blocks(kind);
    return collective_is_irregular(kind) ||
           wanted->bytes > FITS_SMALL_AREA / (in_blocks ? (size_t)team->size : 1);
}

static ALWAYS_INLINE coll_status find_plan(coll_team *team, const operation *wanted, bool internal,
                                           cached_plan **entry)
{
    *entry = NULL;
    if (atomic_load_explicit(&team->failure, memory_order_relaxed))
        return team_break_from(team, team->failure, team->history.calls);
    if (!(*entry = plan_cache_find(&team->cache, wanted, internal, team->size)) &&
        !(*entry = plan_cache_add(team, wanted, internal)))
        return team_break(team, fail_for_memory());
    if ((*entry)->plan)
        return COLL_OK;
    if ((*entry)->row)
        report_count((*entry)->row, 0, team->rank == 0);
    return STATUS_FOR_HOST;
}

static NEVER_INLINE void wait_for(run *active)
{
    backoff wait = {0};
    atomic_store_explicit(&the_job.attended, true, memory_order_relaxed);
    do {
        if (active->moved)
            wait = (backoff){0};
        wait.futex = active->futex;
        backoff_pause(&wait);
    } while (!run_resume(active, 0));
    active->team->unpolled_work = 0;
    atomic_store_explicit(&the_job.attended, false, memory_order_relaxed);
}

static NEVER_INLINE void poll_host(coll_team *team)
{
    team->unpolled_work = 0;
    log_queries_serve();
    if (the_job.host.progress)
        the_job.host.progress(false);
}

/* A call without data has an empty plan, so ranks that leave it out stay in step. */
static ALWAYS_INLINE call_mark log_call(coll_team *team, const operation *wanted)
{
    team->user_calls++;
    if (collective_does_nothing(wanted->collective, wanted->bytes))
        return (call_mark){0};
    return call_log_add(&team->history, signature_of(wanted, team->size),
                        arithmetic_of(wanted->reduction), team->user_calls);
}

static call_mark log_internal_call(coll_team *team, const operation *wanted)
{
    return call_log_add(&team->history,
                        (signature){.collective = INTERNAL_CALL, .bytes = wanted->bytes},
                        wanted->collective, team->user_calls + 1);
}

static ALWAYS_INLINE coll_status run_to_the_end(coll_team *team, const operation *wanted,
                                                call_label label, call_mark mark)
{
    if (atomic_load_explicit(&team->queued, memory_order_acquire))
        engine_drain(team);
    cached_plan *entry;
    coll_status status = find_plan(team, wanted, label == OWN_CALL, &entry);
    if (status != COLL_OK || !entry)
        return status;

    double started_at = entry->row ? seconds_now() : 0;
    run active;
    run_begin(&active, team, entry, wanted->input, wanted->output, wanted->reduction, label, mark);
    if (!run_advance(&active, backoff_spins()))
        wait_for(&active);
    else if ((team->unpolled_work += WORK_OF_A_CALL + wanted->bytes) >= WORK_BETWEEN_POLLS)
        poll_host(team);
    if (entry->row) {
        double seconds = seconds_now() - started_at;
        report_count(entry->row, seconds, team->rank == 0);
        lateness_after(team, wanted, entry->row, seconds);
    }
    return active.status;
}

coll_status operation_run_internal(coll_team *team, const operation *wanted)
{
    return run_to_the_end(team, wanted, OWN_CALL, log_internal_call(team, wanted));
}

static coll_status check_if_asked(coll_team *team, const operation *wanted)
{
    return the_job.settings.check ? check_call(team, wanted) : COLL_OK;
}

static bool needs_enlarging(const coll_team *team, const operation *wanted)
{
    return team->wants_large_area && deserves_large_area(team, wanted);
}

/* The call is in the log before the trade of areas too, so that it is the one that gets the blame
 * where only some ranks come to trade. */
static NEVER_INLINE coll_status enlarge_for(coll_team *team, const operation *wanted)
{
    log_call(team, wanted);
    team->user_calls--;
    return team_enlarge(team);
}

coll_status operation_run(coll_team *team, const operation *wanted)
{
    if (team->timed)
        lateness_before(team);
    coll_status status = check_if_asked(team, wanted);
    if (status == COLL_OK && needs_enlarging(team, wanted))
        status = enlarge_for(team, wanted);
    if (status != COLL_OK)
        return status;
    call_mark mark = log_call(team, wanted);
    return run_to_the_end(team, wanted, label_of(wanted->collective, team->user_calls), mark);
}

static coll_status make_request(coll_team *team, const operation *wanted, bool internal,
                                coll_request **made)
{
    cached_plan *entry;
    coll_status status = find_plan(team, wanted, internal, &entry);
    if (status != COLL_OK || !entry)
        return status;
    coll_request *request = malloc(sizeof *request);
    if (!request)
        return team_break(team, fail_for_memory());
    team_hold(team);
    cached_plan_hold(entry);
    request->team = team;
    request->entry = entry;
    request->input = wanted->input;
    request->output = wanted->output;
    if (wanted->reduction)
        request->reduction = *wanted->reduction;
    request->rounds = wanted->reduction && !wanted->reduction->exact;
    request->label = label_of(wanted->collective, team->user_calls);
    request->epilogue = NULL;
    request->persistent = request->active = false;
    atomic_init(&request->done, true);
    *made = request;
    return COLL_OK;
}

coll_status operation_start(coll_team *team, const operation *wanted, coll_request **request)
{
    /* A start cannot wait to trade areas. Larger ones would later cut this sum into other segments,
     * and so change its bits. */
    if (needs_enlarging(team, wanted) && wanted->collective == ALLREDUCE &&
        !wanted->reduction->exact)
        team->wants_large_area = false;
    coll_status status = check_if_asked(team, wanted);
    call_mark mark = log_call(team, wanted);
    if (status == COLL_OK)
        status = make_request(team, wanted, false, request);
    if (status == COLL_OK)
        engine_start(*request, mark);
    return status;
}

coll_status operation_detach(coll_team *team, const operation *wanted, call_label label,
                             epilogue *then, void *context)
{
    coll_request *request = NULL;
    coll_status status = make_request(team, wanted, true, &request);
    if (!request)
        return status;
    request->label = label;
    request->epilogue = then;
    request->context = context;
    engine_start(request, log_internal_call(team, wanted));
    return COLL_OK;
}

/* Ranks may start persistent requests in different orders, so each gets a team of its own. */
coll_status operation_prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    coll_team *own;
    coll_status status = check_if_asked(team, wanted);
    log_call(team, wanted);
    if (status != COLL_OK || (status = coll_team_dup(team, &own)) != COLL_OK)
        return status;
    char name[sizeof own->name];
    snprintf(name, sizeof name, "a persistent request of %.36s", team->name);
    team_set_name(own, name);
    if (needs_enlarging(own, wanted))
        status = team_enlarge(own);
    if (status == COLL_OK && (status = make_request(own, wanted, false, request)) == COLL_OK) {
        (*request)->persistent = true;
        (*request)->signature = signature_of(wanted, own->size);
    }
    team_release(own);
    return status;
}
