#include "runtime/execution/transfers.h"

#include "runtime/execution/typed_messages.h"
#include "runtime/execution/user_memory.h"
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

void messages_abandon(execution *active, lane *mine)
{
    shim *network = active->team->shim;
    for (; mine->open_batches; mine->open_batches &= mine->open_batches - 1) {
        message_batch *batch = &mine->batches[__builtin_ctz(mine->open_batches)];
        if (!shim_batch_done(&batch->transfers))
            network->abandon(network, &batch->transfers);
        typed_messages_abandon(batch);
    }
}

static message_batch *open_batch(lane *mine, const step *message)
{
    if (!(mine->open_batches >> message->batch & 1))
        mine->batches[message->batch] = (message_batch){0};
    mine->open_batches |= 1U << message->batch;
    return &mine->batches[message->batch];
}

static region message_data(const execution *active, const lane *mine, place at, size_t bytes)
{
    region data = bytes ? region_at(active, mine, at, bytes) : (region){0};
    return data.bytes ? data : (region){0};
}

static bool start_send(execution *active, lane *mine, const step *now)
{
    team_transport *team = active->team;
    region data = message_data(active, mine, now->from, now->bytes);
    message_batch *batch = open_batch(mine, now);
    shim_stream *stream = NULL;
    if (data.type && !typed_message_start(active, mine, batch, &data, false, &stream))
        return false;
    uint32_t *debt = &team->debts[now->peer];
    bool confirmed = *debt >= CREDIT;
    *debt = confirmed ? 0 : *debt + (uint32_t)larger(LEAST_DEBT, smaller(data.bytes, CREDIT));
    int peer = team->layout->job_ranks[now->peer];
    shim_tag tag = tag_of(active, mine, team->rank, now->peer);
    if (stream)
        team->shim->send_stream(team->shim, &batch->transfers, peer, tag, stream, confirmed);
    else
        team->shim->send(team->shim, &batch->transfers, peer, tag, data.address, data.bytes,
                         confirmed);
    atomic_fetch_add_explicit(&team->traffic->messages_sent, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&team->traffic->bytes_sent, data.bytes, memory_order_relaxed);
    return true;
}

static bool start_receive(execution *active, lane *mine, const step *now)
{
    team_transport *team = active->team;
    region data = message_data(active, mine, now->to, now->bytes);
    message_batch *batch = open_batch(mine, now);
    shim_stream *stream = NULL;
    if (data.type && !typed_message_start(active, mine, batch, &data, true, &stream))
        return false;
    /* This call cannot end before the peer has caught up with it. */
    team->debts[now->peer] = 0;
    shim_tag tag = tag_of(active, mine, now->peer, team->rank);
    if (stream)
        team->shim->receive_stream(team->shim, &batch->transfers, tag, stream);
    else
        team->shim->receive(team->shim, &batch->transfers, tag, data.address, data.bytes);
    atomic_fetch_add_explicit(&team->traffic->messages_received, 1, memory_order_relaxed);
    return true;
}

static bool fail_for_batch(execution *active, const shim_batch *failed)
{
    coll_status failure = failed->failure;
    return execution_fail(active,
                          failure == COLL_ERROR_MEMORY     ? FAULT_MEMORY
                          : failure == COLL_ERROR_MISMATCH ? FAULT_OTHER_LENGTH
                                                           : FAULT_UNREACHABLE,
                          layout_rank_of(active->team->layout, failed->failed_peer));
}

static bool messages_are_done(execution *active, lane *mine, const step *wait)
{
    for (unsigned open = mine->open_batches; open; open &= open - 1) {
        unsigned index = (unsigned)__builtin_ctz(open);
        message_batch *batch = &mine->batches[index];
        bool done = shim_batch_done(&batch->transfers);
        if (batch->transfers.failure != COLL_OK)
            return fail_for_batch(active, &batch->transfers);
        if (!done || wait_leaves(wait, index))
            continue;
        if (batch->typed)
            typed_messages_finish(active, batch);
        mine->open_batches &= ~(1U << index);
    }
    return !(mine->open_batches & ~wait->batches_left);
}

static bool copy_between_processes(execution *active, const lane *mine, const step *now)
{
    const team_transport *team = active->team;
    int rank = layout_neighbour(team->layout, team->rank, now->peer);
    int pid = layout_locality(team->layout, rank)->pid;
    char *theirs;
    memcpy(&theirs, lane_address(active, mine, now->with), sizeof theirs);
    bool pulls = now->kind == STEP_PULL;
    region own = region_at(active, mine, pulls ? now->to : now->from, now->bytes);
    bool copied = single_copy_begin(team->node, now->peer) &&
                  (pulls ? single_copy_read(pid, own.address, theirs + now->from.offset, own.bytes)
                         : single_copy_write(pid, theirs + now->to.offset, own.address, own.bytes));
    if (!single_copy_end(team->node, now->peer))
        return execution_fail(active, FAULT_PEER_FAILED, rank);
    if (!copied)
        active->fault = (fault){FAULT_COPY_REFUSED, rank, errno};
    return copied;
}

bool take_costly_step(execution *active, lane *mine, const step *now)
{
    switch (now->kind) {
    case STEP_SEND:
        return start_send(active, mine, now);
    case STEP_RECEIVE:
        return start_receive(active, mine, now);
    case STEP_WAIT:
        return messages_are_done(active, mine, now);
    case STEP_ZERO:
        memset(lane_address(active, mine, now->to), 0, now->bytes);
        return true;
    case STEP_EXPOSE: {
        char *data = region_at(active, mine, now->from, 0).address;
        memcpy(lane_address(active, mine, now->to), &data, sizeof data);
        return true;
    }
    default:
        return copy_between_processes(active, mine, now);
    }
}
