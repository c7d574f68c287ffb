#include "runtime/point_to_point.h"

#include "runtime/arguments.h"
#include "runtime/diagnosis/deaths.h"
#include "runtime/waiting/waiting.h"

#include <stdlib.h>

typedef struct transfer_request {
    coll_request request; /* first, so that freeing the request frees the transfer too */
    transfer transfer;
} transfer_request;

/* Checks the arguments. `made` has the direction, the buffer and the envelope already. */
static coll_status describe(coll_team *team, size_t count, coll_type type, int peer, int tag,
                            transfer *made)
{
    message *one = &made->message;
    if (!team)
        return fail(COLL_ERROR_ARGUMENT, "the team is NULL");
    if ((peer < 0 || peer >= team->size) && (one->is_send || peer != COLL_ANY_SOURCE))
        return fail(COLL_ERROR_ARGUMENT, "%d is not one of the team's ranks 0 to %d", peer,
                    team->size - 1);
    if (tag < 0 && (one->is_send || tag != COLL_ANY_TAG))
        return fail(COLL_ERROR_ARGUMENT, "the tag %d is negative", tag);
    coll_status status = arguments_count_bytes(count, type, &made->room);
    if (status != COLL_OK)
        return status;
    if (made->room && (!one->data || one->data == COLL_IN_PLACE))
        return fail(COLL_ERROR_BUFFER, "there is no buffer");
    one->team = team;
    one->peer = peer == COLL_ANY_SOURCE ? peer : team->transport.layout->job_ranks[peer];
    one->header = (message_header){team->history.identity, made->room, team->rank, tag};
    return COLL_OK;
}

coll_status transfer_conclude(transfer *over)
{
    const message *one = &over->message;
    coll_team *team = one->team;
    if (one->broke_with_team || one->status == COLL_ERROR_STATE)
        return team_failure(team);
    if (over->envelope)
        *over->envelope = (coll_envelope){one->header.source, one->header.tag, one->header.bytes};
    if (one->status == COLL_OK)
        return COLL_OK;
    if (one->status == COLL_ERROR_COUNT)
        return fail(COLL_ERROR_COUNT,
                    "on %s, rank %d sent %ju bytes with tag %d, and the receive has room for %zu",
                    team->name, one->header.source, (uintmax_t)one->header.bytes, one->header.tag,
                    over->room);
    if (one->status == COLL_ERROR_MEMORY)
        return team_break(team, fail_for_memory());
    if (deaths_check(team) == COLL_OK)
        explain_failure("rank %d cannot be reached",
                        layout_rank_of(team->transport.layout, one->peer));
    return team_break(team, COLL_ERROR_PEER);
}

static coll_status start(const char *name, coll_team *team, size_t count, coll_type type, int peer,
                         int tag, transfer *made)
{
    coll_status status = describe(team, count, type, peer, tag, made);
    if (status != COLL_OK)
        return fail(status, "%s: %s", name, coll_error_message());
    if (team->failure)
        return team_failure(team);
    message_start(&made->message);
    helper_note_network_use(team->transport.shim);
    return COLL_OK;
}

static coll_status run(const char *name, coll_team *team, size_t count, coll_type type, int peer,
                       int tag, transfer wanted)
{
    coll_status status = start(name, team, count, type, peer, tag, &wanted);
    if (status != COLL_OK)
        return status;
    wait_for_message(&wanted.message);
    return transfer_conclude(&wanted);
}

static coll_status start_request(const char *name, coll_team *team, size_t count, coll_type type,
                                 int peer, int tag, transfer wanted, coll_request **request)
{
    if (!request)
        return fail(COLL_ERROR_ARGUMENT, "%s: the address for the request is NULL", name);
    *request = NULL;
    transfer_request *made = malloc(sizeof *made);
    if (!made)
        return fail_for_memory();
    made->transfer = wanted;
    coll_status status = start(name, team, count, type, peer, tag, &made->transfer);
    if (status != COLL_OK) {
        free(made);
        return status;
    }
    team_hold(team);
    *request = &made->request;
    made->request.team = team;
    made->request.transfer = &made->transfer;
    made->request.active = true;
    made->request.persistent = false;
    return COLL_OK;
}

coll_status coll_send(coll_team *team, const void *buffer, size_t count, coll_type type,
                      int destination, int tag)
{
    return run("send", team, count, type, destination, tag,
               (transfer){{.is_send = true, .data = (void *)buffer}});
}

coll_status coll_isend(coll_team *team, const void *buffer, size_t count, coll_type type,
                       int destination, int tag, coll_request **request)
{
    return start_request("isend", team, count, type, destination, tag,
                         (transfer){{.is_send = true, .data = (void *)buffer}}, request);
}

coll_status coll_recv(coll_team *team, void *buffer, size_t count, coll_type type, int source,
                      int tag, coll_envelope *envelope)
{
    return run("recv", team, count, type, source, tag,
               (transfer){{.data = buffer}, .envelope = envelope});
}

coll_status coll_irecv(coll_team *team, void *buffer, size_t count, coll_type type, int source,
                       int tag, coll_envelope *envelope, coll_request **request)
{
    return start_request("irecv", team, count, type, source, tag,
                         (transfer){{.data = buffer}, .envelope = envelope}, request);
}
