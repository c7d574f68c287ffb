#include "runtime/stall.h"

#include "runtime/diagnosis/log_queries.h"
#include "runtime/diagnosis/mismatch.h"

#include <math.h>

#define SUSPICIOUS_SECONDS 1.0
#define DELIVERY_SECONDS 3.0
#define SECONDS_BETWEEN_LOOKS 0.1
#define MOST_SECONDS_BETWEEN_QUESTIONS 4.0

enum { MOST_PEERS = 8 };

/* A rank that takes a block for empty neither sends nor receives it. Its answer that it is through
 * with the call has travelled behind whatever it did send. */
static bool has_passed_over_block(run *active, int rank, const log_excerpt *theirs)
{
    stall *still = &active->stall;
    if (!theirs->finished || !collective_hides_sizes(label_collective(active->team->label)))
        return false;
    if (still->finished_rank == NOBODY) {
        still->finished_rank = rank;
        still->finished_at = seconds_now();
    }
    return still->finished_rank == rank && seconds_now() > still->finished_at + DELIVERY_SECONDS;
}

static coll_status examine_messages(run *active, lane *mine, bool may_ask)
{
    const coll_team *team = active->team;
    int peers[MOST_PEERS];
    int count = the_job.shim->awaited_peers(the_job.shim, &mine->messages, peers, MOST_PEERS);
    coll_status status = COLL_OK;
    for (int i = 0; status == COLL_OK && i < count; i++) {
        log_excerpt theirs;
        if (!log_query(peers[i], team->history.identity, active->mark.serial, may_ask, &theirs))
            continue;
        int rank = layout_rank_of(team->layout, peers[i]);
        status = mismatch_in(team, active->mark, rank, &theirs);
        if (status == COLL_OK && has_passed_over_block(active, rank, &theirs))
            status = mismatch_of_counts(team, active->mark, rank);
    }
    return status;
}

static coll_status examine_signal(const run *active, const lane *mine, bool may_ask)
{
    const coll_team *team = active->team;
    int local = mine->next->peer, rank = layout_neighbour(team->layout, team->rank, local);
    bool has_left = frame_is_left_by(&team->frames, mine->frame, local);
    coll_status status = mismatch_look_for(team, active->mark, rank, may_ask);
    if (status != COLL_OK || !has_left ||
        frame_signalled(&team->frames, mine->frame, local, mine->next->stage))
        return status;
    return collective_hides_sizes(label_collective(team->label))
               ? mismatch_of_counts(team, active->mark, rank)
               : mismatch_explain(team, active->mark, rank);
}

static coll_status examine_laggards(const run *active, bool may_ask)
{
    const coll_team *team = active->team;
    coll_status status = COLL_OK;
    for (int local = 0; status == COLL_OK && local < team->frames.count; local++)
        if (team->frames.areas[local]->left == team->frames.all_left)
            status = mismatch_look_for(team, active->mark,
                                       layout_neighbour(team->layout, team->rank, local), may_ask);
    return status;
}

static coll_status examine_oldest_pass(run *active, bool may_ask)
{
    lane *mine = &active->lanes[active->finished % (size_t)section_lanes(active->section)];
    if (!mine->may_write)
        return examine_laggards(active, may_ask);
    return mine->next->kind == STEP_AWAIT ? examine_signal(active, mine, may_ask)
                                          : examine_messages(active, mine, may_ask);
}

coll_status stall_examine(run *active)
{
    stall *still = &active->stall;
    double now = seconds_now();
    if (still->resumes == RESUMES_BETWEEN_CLOCKS) {
        still->since = now;
        still->finished_rank = NOBODY;
        still->next_look = now + SECONDS_BETWEEN_LOOKS;
        still->next_question = now + SUSPICIOUS_SECONDS;
    }
    if (now < still->next_look)
        return COLL_OK;
    double waited = now - still->since;
    still->next_look = now + SECONDS_BETWEEN_LOOKS * fmin(fmax(waited / 2, 1), 10);
    log_queries_serve();
    /* All ranks make libcoll's last calls on a team, and might not stay to answer after them. */
    bool parting = active->team->history.ended && active->team->label <= OWN_CALL;
    if (waited < SUSPICIOUS_SECONDS || parting)
        return COLL_OK;
    /* COLL_TIMEOUT takes any traffic for progress, so the questions must stop in good time. */
    double timeout = the_job.settings.timeout;
    bool may_ask = now >= still->next_question && (timeout == 0 || waited < timeout / 4);
    if (may_ask)
        still->next_question = now + fmin(waited / 4, MOST_SECONDS_BETWEEN_QUESTIONS);
    return examine_oldest_pass(active, may_ask);
}
