#include "runtime/progress/calls.h"

#include "runtime/progress/backoff.h"
#include "runtime/progress/helper.h"
#include "runtime/progress/team_failure.h"
#include "runtime/progress/waiting.h"

#include <stdlib.h>

/* Calls that never have to wait still give the MPI library a turn after this much work, or a
 * program that loops on them until a message has gone would never end. A call counts for some bytes
 * more. */
#define WORK_BETWEEN_POLLS (256 * KIB)
#define WORK_OF_A_CALL (4 * KIB)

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

static NEVER_INLINE cached_plan *add_plan(coll_team *team, const operation *wanted, bool internal)
{
    planning how = {team->job->policy, team->preferred, team_resources(team), team->rank,
                    team->job->settings->report};
    return plan_cache_add(&team->cache, &how, wanted, internal);
}

/* Returns NULL with a status, which may be STATUS_FOR_HOST. */
static ALWAYS_INLINE cached_plan *find_plan(coll_team *team, const operation *wanted, bool internal,
                                            coll_status *status)
{
    if (atomic_load_explicit(&team->failure, memory_order_relaxed)) {
        *status = team_break_from(team, team->failure, team->history.calls);
        return NULL;
    }
    cached_plan *entry = plan_cache_find(&team->cache, wanted, internal, team->size);
    if (!entry && !(entry = add_plan(team, wanted, internal))) {
        *status = team_break(team, fail_for_memory());
        return NULL;
    }
    if (entry->program.plan)
        return entry;
    if (entry->row)
        report_count(entry->row, 0, team->rank == 0);
    *status = STATUS_FOR_HOST;
    return NULL;
}

static void fill_request(coll_request *request, coll_team *team, cached_plan *entry,
                         const operation *wanted)
{
    request->team = team;
    request->entry = entry;
    request->operation = *wanted;
    if (wanted->reduction) {
        request->reduction = *wanted->reduction;
        request->operation.reduction = &request->reduction;
    }
    request->rounds = wanted->reduction && !wanted->reduction->exact;
    request->epilogue = NULL;
    request->persistent = request->active = false;
    atomic_init(&request->done, true);
}

static void start_request(coll_request *request, call_label label, call_mark mark)
{
    const shim *network = request->team->transport.shim;
    bool sends_messages = request->entry->sends_messages;
    if (!engine_start(request, label, mark, request_suits_helper(request)))
        helper_rouse();
    if (sends_messages)
        helper_note_network_use(network);
}

/* A blocking call beside the team's requests is one more of them. */
static NEVER_INLINE coll_status run_as_request(coll_team *team, cached_plan *entry,
                                               const operation *wanted, call_label label,
                                               call_mark mark, call_timing *timing)
{
    coll_request request;
    fill_request(&request, team, entry, wanted);
    start_request(&request, label, mark);
    wait_for_request(&request);
    *timing = (call_timing){entry->row, entry->row ? seconds_now() - request.started_at : 0};
    return request.call.status ? team_failure(team) : COLL_OK;
}

static NEVER_INLINE void poll_others(coll_team *team)
{
    team->unpolled_work = 0;
    team->job->hooks->answer_peers();
    backoff_poll_host();
}

/* The helper thread must not come across a user's operation, which may call the MPI library. */
static bool must_run_alone(const coll_team *team, const operation *wanted)
{
    return team->transport.window == 1 || (wanted->reduction && !wanted->reduction->kernel);
}

static ALWAYS_INLINE coll_status run_to_the_end(coll_team *team, const operation *wanted,
                                                call_label label, call_mark mark,
                                                call_timing *timing)
{
    bool has_company = atomic_load_explicit(&team->queued, memory_order_acquire);
    if (has_company && must_run_alone(team, wanted)) {
        wait_for_team(team);
        has_company = false;
    }
    coll_status status = COLL_OK;
    cached_plan *entry = find_plan(team, wanted, label == OWN_CALL, &status);
    if (!entry)
        return status;
    if (has_company)
        return run_as_request(team, entry, wanted, label, mark, timing);

    double started_at = entry->row ? seconds_now() : 0;
    active_call call;
    active_call_begin(&call, team, entry, wanted, label, mark);
    if (entry->sends_messages)
        helper_note_network_use(team->transport.shim);
    if (!execution_advance(&call.execution, backoff_spins))
        wait_for_call(&call);
    if (mark.serial)
        team_note_finished(team, mark.serial);
    if ((team->unpolled_work += WORK_OF_A_CALL + wanted->bytes) >= WORK_BETWEEN_POLLS)
        poll_others(team);
    if (entry->row) {
        *timing = (call_timing){entry->row, seconds_now() - started_at};
        report_count(entry->row, timing->seconds, team->rank == 0);
    }
    return call.status ? team_failure(team) : COLL_OK;
}

coll_status call_run(coll_team *team, const operation *wanted, call_timing *timing)
{
    call_mark mark = log_call(team, wanted);
    return run_to_the_end(team, wanted, label_of(wanted->collective, team->user_calls), mark,
                          timing);
}

coll_status operation_run_internal(coll_team *team, const operation *wanted)
{
    return run_to_the_end(team, wanted, OWN_CALL, log_internal_call(team, wanted),
                          &(call_timing){0});
}

void call_log_only(coll_team *team, const operation *wanted)
{
    log_call(team, wanted);
}

static coll_request *make_request(coll_team *team, const operation *wanted, bool internal,
                                  coll_status *status)
{
    *status = COLL_OK;
    cached_plan *entry = find_plan(team, wanted, internal, status);
    if (!entry)
        return NULL;
    coll_request *request = malloc(sizeof *request);
    if (!request) {
        *status = team_break(team, fail_for_memory());
        return NULL;
    }
    team_hold(team);
    cached_plan_hold(entry);
    fill_request(request, team, entry, wanted);
    return request;
}

coll_status call_start(coll_team *team, const operation *wanted, coll_request **request)
{
    call_mark mark = log_call(team, wanted);
    coll_status status;
    if ((*request = make_request(team, wanted, false, &status)))
        start_request(*request, label_of(wanted->collective, team->user_calls), mark);
    return status;
}

coll_status operation_detach(coll_team *team, const operation *wanted, call_label label,
                             epilogue *then, void *context)
{
    coll_status status;
    coll_request *request = make_request(team, wanted, true, &status);
    if (!request)
        return status;
    request->epilogue = then;
    request->context = context;
    start_request(request, label, log_internal_call(team, wanted));
    return COLL_OK;
}

coll_status call_prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    coll_status status;
    if ((*request = make_request(team, wanted, false, &status))) {
        (*request)->persistent = true;
        (*request)->signature = signature_of(wanted, team->size);
    }
    return status;
}

void call_restart(coll_request *request)
{
    coll_team *team = request->team;
    call_label label = label_of(request->operation.collective, ++team->user_calls);
    start_request(request, label,
                  call_log_add(&team->history, request->signature, 0, team->user_calls));
}
