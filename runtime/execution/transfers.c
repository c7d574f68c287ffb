#include "runtime/execution/transfers.h"

#include "runtime/execution/shorter_blocks.h"
#include "runtime/execution/typed_messages.h"

_Static_assert((int)LANES <= (int)SHIM_STEPS, "each lane has its own tags");

/* A sender that has run this far ahead of a receiver waits for it. */
#define CREDIT (8 * MIB)
#define LEAST_DEBT (CREDIT / SPILL_CELLS)

/* Calls that may run at once get different low bits in their tags. The messages of all other calls
 * arrive in order. */
static shim_tag tag_of(const execution *active, const lane *mine, int peer, bool sends)
{
    const team_transport *team = active->team;
    int source = sends ? team->rank : peer, receiver = sends ? peer : team->rank;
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

/* One end of a message. */
typedef struct message {
    region data;
    int rank, batch;
    bool sends, may_be_shorter;
    shim_tag tag;
} message;

static void send_message(team_transport *team, shim_batch *batch, const message *out,
                         shim_stream *stream, bool confirmed)
{
    int peer = team->layout->job_ranks[out->rank];
    if (stream)
        team->shim->send_stream(team->shim, batch, peer, out->tag, stream, confirmed);
    else
        team->shim->send(team->shim, batch, peer, out->tag, out->data.address, out->data.bytes,
                         confirmed);
    atomic_fetch_add_explicit(&team->traffic->messages_sent, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&team->traffic->bytes_sent, out->data.bytes, memory_order_relaxed);
}

static void receive_message(team_transport *team, shim_batch *batch, const message *in,
                            shim_stream *stream, size_t *length)
{
    if (stream)
        team->shim->receive_stream(team->shim, batch, in->tag, stream, length);
    else
        team->shim->receive(team->shim, batch, in->tag, in->data.address, in->data.bytes, length);
    atomic_fetch_add_explicit(&team->traffic->messages_received, 1, memory_order_relaxed);
}

static bool start_message(execution *active, lane *mine, message *one)
{
    if (!one->data.bytes)
        one->data = (region){0};
    message_batch *batch = &mine->batches[one->batch];
    if (!(mine->open_batches >> one->batch & 1))
        *batch = (message_batch){0};
    mine->open_batches |= (uint16_t)(1U << one->batch);
    shim_stream *stream = NULL;
    size_t *length = &active->arrived_bytes;
    if (one->data.type &&
        !(length = typed_message_start(active, mine, batch, &one->data, !one->sends, &stream)))
        return false;
    uint32_t *debt = &active->team->debts[one->rank];
    bool confirmed = one->sends && *debt >= CREDIT;
    active->waits_for_credit |= confirmed && one->data.bytes <= SHIM_LONGEST_SHORT;
    /* A receive clears the debt, since it cannot complete before the peer has caught up with this
     * call. */
    *debt = confirmed || !one->sends
                ? 0
                : *debt + (uint32_t)larger(LEAST_DEBT, smaller(one->data.bytes, CREDIT));
    if (one->sends)
        send_message(active->team, &batch->transfers, one, stream, confirmed);
    else
        receive_message(active->team, &batch->transfers, one, stream,
                        one->may_be_shorter ? length : NULL);
    return true;
}

static bool start_planned_message(execution *active, lane *mine, const step *now)
{
    bool sends = now->kind == STEP_SEND;
    place at = sends ? now->from : now->to;
    message one = {now->bytes ? region_at(active, mine, at, now->bytes) : (region){0}, now->peer,
                   now->batch, sends, .tag = tag_of(active, mine, now->peer, sends)};
    one.tag.is_of_any_length = active->program->takes_shorter_blocks && at.space <= SPACE_OUTPUT;
    one.may_be_shorter = one.tag.is_of_any_length || active->program->follows_root;
    return start_message(active, mine, &one);
}

/* A pass with single copies uses one lane, so these messages take the other lane's tags. Pulls and
 * pushes get different tags, since a pair of ranks may do both in one direction. */
bool start_in_place_of_copy(execution *active, lane *mine, int batch, region data, int rank,
                            bool sends, bool is_pulled)
{
    message one = {data, rank, batch, sends, .tag = tag_of(active, mine + 1, rank, sends)};
    one.tag.digest += (uint64_t)is_pulled * active->team->window;
    return start_message(active, mine, &one);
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

bool messages_are_done(execution *active, lane *mine, unsigned batches)
{
    for (unsigned open = mine->open_batches; open; open &= open - 1) {
        unsigned index = (unsigned)__builtin_ctz(open);
        message_batch *batch = &mine->batches[index];
        bool done = shim_batch_done(&batch->transfers);
        if (batch->transfers.failure != COLL_OK)
            return fail_for_batch(active, &batch->transfers);
        if (!done || !(batches >> index & 1))
            continue;
        if (batch->typed)
            typed_messages_finish(active, batch);
        mine->open_batches &= (uint16_t) ~(1U << index);
    }
    return !(mine->open_batches & batches);
}

bool take_message_step(execution *active, lane *mine, const step *now)
{
    if (now->kind != STEP_WAIT)
        return start_planned_message(active, mine, now);
    return messages_are_done(active, mine, ((1U << LANE_BATCHES) - 1) & ~now->batches_left) &&
           (!active->program->follows_root || follow_message(active, now));
}
