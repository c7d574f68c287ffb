#include "runtime/execution/transfers.h"

#include "transport/shared_memory/single_copy.h"

#include <errno.h>
#include <string.h>

_Static_assert((int)LANES <= (int)SHIM_STEPS, "each lane has its own tags");

/* A sender that has run this far ahead of a receiver waits for it. */
#define CREDIT (8 * MIB)
#define LEAST_DEBT (16 * KIB)

/* Calls that may run at once differ in the low bits. Messages of any others arrive in order. */
static shim_tag tag_of(const execution *active, const lane *mine, int source, int receiver)
{
    const team_transport *team = active->team;
    return (shim_tag){team_number_of(team, receiver), team->layout->job_ranks[source],
                      active->mark.digest * team->window +
                          (active->mark.serial & (team->window - 1)),
                      (uint8_t)(mine - active->lanes)};
}

static void start_send(execution *active, lane *mine, const step *now)
{
    team_transport *team = active->team;
    uint32_t *debt = &team->debts[now->peer];
    bool confirmed = *debt >= CREDIT;
    *debt = confirmed ? 0 : *debt + (uint32_t)larger(LEAST_DEBT, smaller(now->bytes, CREDIT));
    team->shim->send(team->shim, &mine->messages, team->layout->job_ranks[now->peer],
                     tag_of(active, mine, team->rank, now->peer),
                     now->bytes ? lane_address(active, mine, now->from) : NULL, now->bytes,
                     confirmed);
    atomic_fetch_add_explicit(&team->traffic->messages_sent, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&team->traffic->bytes_sent, now->bytes, memory_order_relaxed);
}

static void start_receive(execution *active, lane *mine, const step *now)
{
    team_transport *team = active->team;
    /* This call cannot end before the peer has caught up with it. */
    team->debts[now->peer] = 0;
    team->shim->receive(team->shim, &mine->messages, tag_of(active, mine, now->peer, team->rank),
                        now->bytes ? lane_address(active, mine, now->to) : NULL, now->bytes);
    atomic_fetch_add_explicit(&team->traffic->messages_received, 1, memory_order_relaxed);
}

static bool messages_are_done(execution *active, lane *mine)
{
    bool done = shim_batch_done(&mine->messages);
    coll_status failure = mine->messages.failure;
    if (failure == COLL_OK)
        return done;
    return execution_fail(active,
                          failure == COLL_ERROR_MEMORY     ? FAULT_MEMORY
                          : failure == COLL_ERROR_MISMATCH ? FAULT_OTHER_LENGTH
                                                           : FAULT_UNREACHABLE,
                          layout_rank_of(active->team->layout, mine->messages.failed_peer));
}

static bool copy_between_processes(execution *active, const lane *mine, const step *now)
{
    const team_transport *team = active->team;
    int rank = layout_neighbour(team->layout, team->rank, now->peer);
    int pid = layout_locality(team->layout, rank)->pid;
    char *theirs;
    memcpy(&theirs, lane_address(active, mine, now->with), sizeof theirs);
    bool copied = single_copy_begin(team->node, now->peer) &&
                  (now->kind == STEP_PULL
                       ? single_copy_read(pid, lane_address(active, mine, now->to),
                                          theirs + now->from.offset, now->bytes)
                       : single_copy_write(pid, theirs + now->to.offset,
                                           lane_address(active, mine, now->from), now->bytes));
    if (!single_copy_end(team->node, now->peer))
        return execution_fail(active, FAULT_PEER_FAILED, rank);
    if (!copied)
        active->fault = (fault){FAULT_COPY_REFUSED, rank, errno};
    return copied;
}

/* A stamp is good for one call alone, so one that is left from an earlier call does not pass. */
static uint64_t stamp_of(const execution *active, const step *now)
{
    return step_stamps_nothing(now)
               ? 0
               : hash_word(hash_word(active->mark.digest, now->bytes), (uint64_t)now->with.offset);
}

bool take_costly_step(execution *active, lane *mine, const step *now)
{
    uint64_t stamp;
    switch (now->kind) {
    case STEP_SEND:
        start_send(active, mine, now);
        return true;
    case STEP_RECEIVE:
        start_receive(active, mine, now);
        return true;
    case STEP_WAIT:
        return messages_are_done(active, mine);
    case STEP_ZERO:
        memset(lane_address(active, mine, now->to), 0, now->bytes);
        return true;
    case STEP_STAMP:
        stamp = stamp_of(active, now);
        memcpy(lane_address(active, mine, now->to), &stamp, sizeof stamp);
        return true;
    case STEP_CHECK:
        memcpy(&stamp, lane_address(active, mine, now->from), sizeof stamp);
        return stamp == stamp_of(active, now) ||
               execution_fail(active, FAULT_OTHER_LENGTH, now->peer);
    case STEP_EXPOSE: {
        char *data = lane_address(active, mine, now->from);
        memcpy(lane_address(active, mine, now->to), &data, sizeof data);
        return true;
    }
    default:
        return copy_between_processes(active, mine, now);
    }
}
