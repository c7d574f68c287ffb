#include "runtime/calls/calls.h"

#include "runtime/planning/plan_lookup.h"
#include "runtime/planning/plan_making.h"
#include "runtime/progress/spare_requests.h"
#include "runtime/state/team_failure.h"
#include "runtime/waiting/backoff.h"
#include "runtime/waiting/helper.h"
#include "runtime/waiting/waiting.h"

#include <stdlib.h>

/* A call without data has an empty plan, so ranks that leave it out stay in step. */
static ALWAYS_INLINE call_mark log_like_calls(coll_team *team, const cached_plan *entry,
                                              bool internal)
{
    uint32_t number = internal ? team->user_calls + 1 : ++team->user_calls;
    return entry->does_nothing && !internal ? (call_mark){0}
                                            : call_log_add(&team->history, &entry->logged, number);
}

static NEVER_INLINE call_mark log_bounded_call(coll_team *team, const cached_plan *entry,
                                               const operation *wanted)
{
    log_entry logged = log_entry_for(wanted, false, team->size);
    if (entry->program.follows_root)
        logged.hash = entry->logged.hash;
    return call_log_add(&team->history, &logged, ++team->user_calls);
}

static ALWAYS_INLINE call_mark log_call(coll_team *team, const cached_plan *entry,
                                        const operation *wanted, bool internal)
{
    return entry->logs_each_call ? log_bounded_call(team, entry, wanted)
                                 : log_like_calls(team, entry, internal);
}

void call_log_only(coll_team *team, const operation *wanted)
{
    log_entry logged = log_entry_for(wanted, false, team->size);
    call_log_add(&team->history, &logged, ++team->user_calls);
}

/* Returns NULL, and sets *status, if the team is broken, or breaks now for lack of memory. */
static ALWAYS_INLINE cached_plan *find_or_add_plan(coll_team *team, const operation *wanted,
                                                   uint64_t flags, coll_status *status)
{
    if (atomic_load_explicit(&team->failure, memory_order_acquire)) {
        *status = team_failure(team);
        return NULL;
    }
    cached_plan *entry = plan_look_up(team, wanted, flags);
    if (!entry)
        *status = team_break(team, fail_for_memory());
    else if (!(flags & KEY_INTERNAL))
        team->profile.served_by = entry->served_by;
    return entry;
}

static ALWAYS_INLINE cached_plan *usual_plan(const coll_team *team, const operation *wanted,
                                             choice_code measured)
{
    return atomic_load_explicit(&team->failure, memory_order_relaxed)
               ? NULL
               : plan_at_hand(team, wanted, measured);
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
    request->receipt.row = NULL;
    request->transfer = NULL;
    request->average.divide = NULL;
    request->persistent = request->active = false;
    atomic_init(&request->done, true);
}

static void start_request(coll_request *request, call_label label, call_mark mark)
{
    const shim *network = request->team->transport.shim;
    bool sends_messages = request->entry->program.sends_messages;
    if (!engine_start(request, label, mark, request_suits_helper(request)))
        helper_rouse();
    if (sends_messages)
        helper_note_network_use(network);
}

/* Polls the host MPI after a blocking call. Programs rely on a barrier to bring in the messages
 * that were sent before it. */
static ALWAYS_INLINE void poll_host_after(const operation *wanted)
{
    if (wanted->collective == BARRIER)
        host_catch_up_after_barrier();
    else
        host_catch_up_if_due();
}

/* Some programs never wait for a short request, and read or free its buffer after a barrier. So a
 * barrier finishes the team's short requests. That waits for no rank that the barrier would not,
 * since all ranks start those requests before it. */
static void finish_short_requests_at_barrier(coll_team *team, const operation *wanted)
{
    if (wanted->collective == BARRIER && team->queued_short)
        wait_for_zero(&team->queued_short);
}

static coll_status leave_to_host(coll_team *team, const operation *wanted)
{
    finish_short_requests_at_barrier(team, wanted);
    return team->failure ? team_failure(team) : STATUS_FOR_HOST;
}

/* Runs a blocking call as one more request, on a team that has unfinished ones. */
static NEVER_INLINE coll_status run_as_request(coll_team *team, cached_plan *entry,
                                               const operation *wanted, call_label label,
                                               call_mark mark)
{
    coll_request request;
    fill_request(&request, team, entry, wanted);
    /* The caller advances the request at once, so only its messages need the helper thread. */
    if (entry->program.sends_messages)
        helper_note_network_use(team->transport.shim);
    engine_start(&request, label, mark, request_suits_helper(&request));
    wait_for_request(&request);
    finish_short_requests_at_barrier(team, wanted);
    poll_host_after(wanted);
    return request.call.status ? team_failure(team) : COLL_OK;
}

/* The helper thread must not come across a user's operation, which may call the MPI library. */
static bool must_run_alone(const coll_team *team, const operation *wanted)
{
    return team->transport.window == 1 || (wanted->reduction && !wanted->reduction->kernel);
}

static NEVER_INLINE coll_status wait_to_the_end(coll_team *team, active_call *call,
                                                call_label label)
{
    active_call_prepare(call, team, label);
    wait_for_call(call);
    return call->status ? team_failure(team) : COLL_OK;
}

static ALWAYS_INLINE call_label label_for(const coll_team *team, const operation *wanted,
                                          bool internal)
{
    return internal ? OWN_CALL : label_of(wanted->collective, team->user_calls);
}

/* Only the helper thread and the program's other threads could be using shared memory too. */
static ALWAYS_INLINE patience patience_of(const coll_team *team)
{
    patience wait = backoff_patience;
    wait.is_alone = !team->job->has_threads &&
                    atomic_load_explicit(&unfinished_requests, memory_order_acquire) == 0;
    return wait;
}

/* Runs a blocking call on a team that has nothing queued. `named` is the program's call that error
 * messages should name, or NULL. */
static ALWAYS_INLINE coll_status execute(coll_team *team, cached_plan *entry,
                                         const operation *wanted, call_mark mark,
                                         const operation *named)
{
    if (entry->program.sends_messages)
        helper_note_network_use(team->transport.shim);
    active_call call;
    execution_prepare(&call.execution, &team->transport, &entry->program, wanted, mark);
    return execution_start(&call.execution, patience_of(team))
               ? COLL_OK
               : wait_to_the_end(team, &call, label_for(team, named, !named));
}

static ALWAYS_INLINE coll_status run_alone(coll_team *team, cached_plan *entry,
                                           const operation *wanted, bool internal, call_mark mark)
{
    coll_status status = execute(team, entry, wanted, mark, internal ? NULL : wanted);
    if (mark.serial)
        team_note_finished(team, mark.serial);
    poll_host_after(wanted);
    return status;
}

/* Another process can copy straight from or into a buffer only if that has no holes. So the ranks
 * first tell each other whether theirs have any, as a part of the call. If one has, all take a plan
 * that packs by segment. */
static NEVER_INLINE cached_plan *plan_for_all_types(coll_team *team, const operation *wanted,
                                                    uint64_t flags, call_mark mark,
                                                    coll_status *status)
{
    wait_for_team(team);
    uint8_t has_types = wanted->types != NULL;
    operation poll = {ALLREDUCE, .in_place = true, .output = &has_types, .bytes = sizeof has_types,
                      .reduction = reduction_predefined(COLL_UINT8, COLL_BOR)};
    /* A rank that has started the call as a request skips this exchange, and must not mistake it
     * for the call itself. */
    mark.digest = digest_while_asking(mark.digest);
    cached_plan *entry = find_or_add_plan(team, &poll, KEY_INTERNAL, status);
    if (entry)
        *status = execute(team, entry, &poll, mark, wanted);
    return *status ? NULL
                   : find_or_add_plan(team, wanted, flags | (has_types ? KEY_NO_SINGLE_COPY : 0),
                                      status);
}

static NEVER_INLINE coll_status run_in_general(coll_team *team, const operation *wanted,
                                               uint64_t flags)
{
    bool internal = flags & KEY_INTERNAL;
    if (team->queued && must_run_alone(team, wanted))
        wait_for_team(team);
    coll_status status = COLL_OK;
    cached_plan *entry = find_or_add_plan(team, wanted, flags, &status);
    if (!entry)
        return status;
    call_mark mark = log_call(team, entry, wanted, internal);
    if (entry->asks_about_types &&
        !(entry = plan_for_all_types(team, wanted, flags, mark, &status)))
        return status;
    if (!entry->program.plan)
        return leave_to_host(team, wanted);
    if (team->queued)
        return run_as_request(team, entry, wanted, label_for(team, wanted, internal), mark);
    return run_alone(team, entry, wanted, internal, mark);
}

static ALWAYS_INLINE coll_status unclaimed(coll_team *team, coll_status status)
{
    plan_cache_unclaim(&team->cache);
    return status;
}

coll_status call_run_bound(coll_team *team, cached_plan *entry, const operation *wanted)
{
    return unclaimed(team,
                     run_alone(team, entry, wanted, false,
                               call_log_add(&team->history, &entry->logged, ++team->user_calls)));
}

coll_status call_run(coll_team *team, const operation *wanted, choice_code measured,
                     uint32_t *repeats)
{
    team_claim_plans(team);
    cached_plan *entry = atomic_load_explicit(&team->queued, memory_order_acquire)
                             ? NULL
                             : usual_plan(team, wanted, measured);
    if (!entry || !entry->program.plan || entry->asks_about_types || entry->does_nothing)
        return unclaimed(team, run_in_general(team, wanted, key_flags_of(measured)));
    team->profile.served_by = entry->served_by;
    if (repeats && !team->is_diagnosed)
        plan_cache_remember(&team->cache, wanted, entry, repeats);
    return call_run_bound(team, entry, wanted);
}

coll_status operation_run_internal(coll_team *team, const operation *wanted)
{
    team_claim_plans(team);
    return unclaimed(team, run_in_general(team, wanted, KEY_INTERNAL));
}

static coll_request *make_request(coll_team *team, cached_plan *entry, const operation *wanted,
                                  form how, coll_status *status)
{
    if (!entry->program.plan) {
        *status = STATUS_FOR_HOST;
        return NULL;
    }
    /* A persistent request may need another plan later. */
    bool keeps_arrays = entry->program.is_numbered || wanted->types || how == PERSISTENT;
    size_t arrays = keeps_arrays ? operation_arrays_bytes(wanted, team->size) : 0;
    coll_request *request = arrays ? NULL : spare_request_take();
    if (!request)
        request = malloc(sizeof *request + arrays);
    if (!request) {
        *status = team_break(team, fail_for_memory());
        return NULL;
    }
    team_hold(team);
    cached_plan_hold(entry);
    fill_request(request, team, entry, wanted);
    request->persistent = how == PERSISTENT;
    if (keeps_arrays)
        operation_keep_arrays(&request->operation, team->size, request + 1);
    return request;
}

coll_status call_start(coll_team *team, const operation *wanted, choice_code measured,
                       coll_request **request)
{
    coll_status status = COLL_OK;
    team_claim_plans(team);
    cached_plan *entry = team->is_diagnosed ? NULL : usual_plan(team, wanted, measured);
    if (!entry && !(entry = find_or_add_plan(team, wanted, key_flags_of(measured), &status)))
        return unclaimed(team, status);
    call_mark mark = log_call(team, entry, wanted, false);
    *request = make_request(team, entry, wanted, NONBLOCKING, &status);
    plan_cache_unclaim(&team->cache);
    if (*request)
        start_request(*request, label_for(team, wanted, false), mark);
    host_catch_up_if_due();
    return status;
}

static coll_request *make_own_request(coll_team *team, const operation *wanted, epilogue *then,
                                      void *context, coll_status *status)
{
    team_claim_plans(team);
    cached_plan *entry = find_or_add_plan(team, wanted, KEY_INTERNAL, status);
    coll_request *request = entry ? make_request(team, entry, wanted, NONBLOCKING, status) : NULL;
    plan_cache_unclaim(&team->cache);
    if (request) {
        request->epilogue = then;
        request->context = context;
    }
    return request;
}

coll_status operation_detach(coll_team *team, const operation *wanted, call_label label,
                             epilogue *then, void *context)
{
    coll_status status = COLL_OK;
    coll_request *request = make_own_request(team, wanted, then, context, &status);
    if (!request)
        return status;
    start_request(request, label, log_like_calls(team, request->entry, true));
    return COLL_OK;
}

coll_status operation_begin(coll_team *team, const operation *wanted, epilogue *then, void *context)
{
    coll_status status = COLL_OK;
    coll_request *request = make_own_request(team, wanted, then, context, &status);
    if (!request)
        return status;
    if (request->entry->program.sends_messages)
        helper_note_network_use(team->transport.shim);
    engine_start(request, OWN_CALL, log_like_calls(team, request->entry, true), true);
    requests_progress();
    return COLL_OK;
}

coll_status call_prepare(coll_team *team, const operation *wanted, coll_request **request)
{
    coll_status status = COLL_OK;
    team_claim_plans(team);
    cached_plan *entry = find_or_add_plan(team, wanted, 0, &status);
    if (entry)
        *request = make_request(team, entry, wanted, PERSISTENT, &status);
    return unclaimed(team, status);
}

/* Gives a persistent request the plan for another choice. If that fails, the team is broken, and
 * the request ends with the team's status. */
static NEVER_INLINE void change_plan(coll_request *request, choice_code measured)
{
    coll_status status;
    team_claim_plans(request->team);
    cached_plan *entry =
        find_or_add_plan(request->team, &request->operation, key_flags_of(measured), &status);
    if (entry) {
        cached_plan_hold(entry);
        cached_plan_release(request->entry);
        request->entry = entry;
    }
    plan_cache_unclaim(&request->team->cache);
}

void call_restart(coll_request *request, choice_code measured)
{
    if (key_choice(request->entry->key.rest) != measured)
        change_plan(request, measured);
    call_mark mark = log_call(request->team, request->entry, &request->operation, false);
    start_request(request, label_for(request->team, &request->operation, false), mark);
    host_catch_up_if_due();
}
