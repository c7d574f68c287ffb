#include "runtime/diagnosis/stall.h"

#include "runtime/diagnosis/deaths.h"
#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/mismatch.h"
#include "runtime/state/team_failure.h"
#include "support/text/output.h"

#include <math.h>

#define SUSPICIOUS_SECONDS 1.0
#define DELIVERY_SECONDS 3.0
#define SECONDS_BETWEEN_EXAMINATIONS 0.1
#define MOST_SECONDS_BETWEEN_QUERIES 4.0

#define SECONDS_BEFORE_NOTICE 10.0
enum { MOST_PEERS = 8, FAR_AHEAD = 8 };

static bool hides_sizes(const active_call *call)
{
    return call->label > OWN_CALL && collective_hides_sizes(label_collective(call->label));
}

/* Whether a rank has finished the call without the block that this rank waits for, because its own
 * count for that block is 0. Whatever it did send is given DELIVERY_SECONDS to arrive. */
static bool has_passed_over_block(active_call *call, int rank, const log_excerpt *theirs)
{
    stall *still = &call->stall;
    if (!theirs->finished || !hides_sizes(call))
        return false;
    if (still->finished_rank == NOBODY) {
        still->finished_rank = rank;
        still->finished_at = seconds_now();
    }
    return still->finished_rank == rank && seconds_now() > still->finished_at + DELIVERY_SECONDS;
}

/* Whether to print a notice about a long wait. The wait may yet end, so it is no failure. A process
 * prints each kind of notice once. */
static bool is_notice_due(const active_call *call, atomic_bool *has_told)
{
    return seconds_now() - call->stall.since > SECONDS_BEFORE_NOTICE &&
           !atomic_exchange(has_told, true);
}

static void tell_of_lead(const active_call *call, int reader)
{
    static atomic_bool has_told;
    if (is_notice_due(call, &has_told))
        say("rank %d has waited %.0f s for rank %d, which is more calls behind on %s than libcoll "
            "buffers. If that "
            "rank first waits for a later message of this one's, send it sooner, or set "
            "COLL_DISABLE=%s",
            call->team->rank, SECONDS_BEFORE_NOTICE, reader, call->team->name,
            collective_names[call->execution.operation->collective]);
}

/* The profile's exchange of arrival times is a call of the team's. While it waits for a rank, the
 * program can make only a window's worth of later calls. */
static void tell_if_profile_holds_up(const active_call *call)
{
    static atomic_bool has_told;
    const coll_team *team = call->team;
    unsigned window = team->transport.window;
    if (call->label == OWN_CALL && settings_need_profile(team->job->settings) && window > 1 &&
        team->history.calls - call->execution.mark.serial >= window &&
        is_notice_due(call, &has_told))
        say("rank %d has waited %.0f s for a rank that is more calls behind on %s than the profile "
            "allows. If that rank first waits for a later message of this one's, run without "
            "COLL_REPORT, COLL_COMPARE and COLL_TUNE",
            team->rank, SECONDS_BEFORE_NOTICE, team->name);
}

static void tell_of_shortage(const active_call *call)
{
    static atomic_bool has_told;
    if (is_notice_due(call, &has_told))
        say("rank %d has waited %.0f s for shared memory for a call on %s. Its other unfinished "
            "calls hold all, and the "
            "pool cannot grow. Raise COLL_POOL, or ulimit -f",
            call->team->rank, SECONDS_BEFORE_NOTICE, call->team->name);
}

static coll_status examine_messages(active_call *call, lane *mine, bool may_ask)
{
    const coll_team *team = call->team;
    shim *network = team->transport.shim;
    int peers[MOST_PEERS];
    int count = 0;
    for (unsigned batch = 0; batch < ALL_BATCHES; batch++)
        if (mine->open_batches >> batch & 1 && !wait_leaves(mine->next, batch))
            count += network->awaited_peers(network, &mine->batches[batch].transfers, peers + count,
                                            MOST_PEERS - count);
    if (count && call->execution.waits_for_credit)
        tell_of_lead(call, layout_rank_of(team->transport.layout, peers[0]));
    coll_status status = COLL_OK;
    for (int i = 0; status == COLL_OK && i < count; i++) {
        log_excerpt theirs;
        if (!log_query(peers[i], team->history.identity, call->execution.mark.serial, may_ask,
                       &theirs))
            continue;
        int rank = layout_rank_of(team->transport.layout, peers[i]);
        status = mismatch_in(team, call->execution.mark, rank, &theirs);
        if (status == COLL_OK && has_passed_over_block(call, rank, &theirs))
            status = mismatch_of_counts(team, call->execution.mark, rank);
    }
    return status;
}

static coll_status examine_signal(const active_call *call, const lane *mine, bool may_ask)
{
    const coll_team *team = call->team;
    const node_team *node = team->transport.node;
    call_mark mark = call->execution.mark;
    int local = mine->next->peer,
        rank = layout_neighbour(team->transport.layout, team->rank, local);
    bool has_left = frame_is_left_by(node, &mine->frame, local) && pool_catch_up(node->pool);
    coll_status status = mismatch_look_for(team, mark, rank, may_ask);
    const cell *theirs = frame_cell(node, &mine->frame, local);
    if (status != COLL_OK || !has_left ||
        (theirs && cell_has_reached(theirs, &mine->frame, mine->next->stage)))
        return status;
    return hides_sizes(call) ? mismatch_of_counts(team, mark, rank)
                             : mismatch_explain(team, mark, rank);
}

static coll_status examine_laggards(const active_call *call, const lane *mine, bool may_ask)
{
    const coll_team *team = call->team;
    node_team *node = team->transport.node;
    rank_set behind = node_team_laggards(node);
    int slowest = rank_set_next(&behind, 0, node->count);
    if (node_team_is_first_in_line(node))
        tell_of_shortage(call);
    else if (slowest < node->count && node_team_lead(node, &mine->frame) >= FAR_AHEAD)
        tell_of_lead(call, layout_neighbour(team->transport.layout, team->rank, slowest));
    coll_status status = COLL_OK;
    for (int local = 0; status == COLL_OK && local < team->transport.node->count; local++)
        if (rank_set_has(&behind, local))
            status = mismatch_look_for(team, call->execution.mark,
                                       layout_neighbour(team->transport.layout, team->rank, local),
                                       may_ask);
    return status;
}

static coll_status examine_oldest_pass(active_call *call, bool may_ask)
{
    lane *mine = execution_oldest_lane(&call->execution);
    if (!mine)
        return COLL_OK;
    tell_if_profile_holds_up(call);
    if (!mine->is_open)
        return examine_laggards(call, mine, may_ask);
    return mine->next->kind == STEP_AWAIT ? examine_signal(call, mine, may_ask)
                                          : examine_messages(call, mine, may_ask);
}

coll_status team_check_from_outside(const coll_team *team)
{
    return team->owner && team->owner->failure ? team_failure(team->owner) : deaths_check(team);
}

coll_status stall_examine(active_call *call)
{
    stall *still = &call->stall;
    double now = seconds_now();
    if (still->looks == LOOKS_BETWEEN_EXAMINATIONS) {
        still->since = now;
        still->finished_rank = NOBODY;
        still->next_examination = now + SECONDS_BETWEEN_EXAMINATIONS;
        still->next_query = now + SUSPICIOUS_SECONDS;
    }
    coll_status status = team_check_from_outside(call->team);
    if (status != COLL_OK || now < still->next_examination)
        return status;
    double waited = now - still->since;
    still->next_examination = now + SECONDS_BETWEEN_EXAMINATIONS * fmin(fmax(waited / 2, 1), 10);
    log_queries_serve();
    /* All ranks make libcoll's last calls on a team, and might not stay to answer after them. */
    bool parting = call->team->history.ended && call->label <= OWN_CALL;
    if (waited < SUSPICIOUS_SECONDS || parting)
        return COLL_OK;
    /* The watchdog takes any traffic for progress, so the queries must stop in good time. */
    double timeout = call->team->timeout;
    bool may_ask = now >= still->next_query && (timeout == 0 || waited < timeout / 4);
    if (may_ask)
        still->next_query = now + fmin(waited / 4, MOST_SECONDS_BETWEEN_QUERIES);
    return examine_oldest_pass(call, may_ask);
}

/* Returns false if the member's log is not at hand yet, or has no record of the team. */
static bool latest_call_of(const coll_team *team, int job_rank, logged_call *latest)
{
    /* A record of another team has a serial that is far higher still. */
    const uint64_t any_serial = UINT64_C(1) << 40;
    log_excerpt theirs;
    if (!log_query(job_rank, team->history.identity, any_serial, true, &theirs) || !theirs.count)
        return false;
    *latest = theirs.calls[0];
    return true;
}

bool member_has_failed(const coll_team *team, int job_rank)
{
    logged_call latest;
    return deaths_find(&job_rank, 1) != NOBODY ||
           (latest_call_of(team, job_rank, &latest) && latest.failure);
}

bool member_has_left(const coll_team *team, int job_rank)
{
    logged_call latest;
    return latest_call_of(team, job_rank, &latest) &&
           (latest.failure || latest.signature.collective == NO_MORE_CALLS);
}
