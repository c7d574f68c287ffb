#include "transport/network/ucx_probe.h"

#include "transport/network/ucx_context.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* The stages of testing one target. The greeting is a synchronous send, whose acknowledgement
 * proves the way back. The flush waits until the endpoint is wired up. The farewell tells the
 * target that it may stop answering. */
typedef enum stage { GREET, FLUSH, SAY_FAREWELL, FINISH, REACHED } stage;
enum { GREETING_TAG, FAREWELL_TAG, CLOSING_ROUNDS = 1000 };

typedef struct target {
    ucp_ep_h endpoint;
    stage next;
    void *request; /* the request of the stage before `next`, or NULL */
    ucs_status_t failure;
} target;

static struct {
    ucp_context_h context;
    ucp_worker_h worker;
    ucp_address_t *address;
    target targets[PROBE_TARGETS];
    int target_count, farewells;
    bool handles_errors;
} probe;

static const ucp_request_param_t plainly;

coll_status ucx_probe_open(ucx_options options, const void **address, size_t *bytes)
{
    /* An RDMA error on an endpoint without a handler ends the process. TCP errors do not, and a
     * handler would make UCX choose other lanes than it does for the shim. */
    probe.handles_errors = !options.tcp_only;
    options.is_probe = true;
    ucs_status_t status = ucx_context_open(options, &probe.context);
    if (status == UCS_OK)
        status = ucp_worker_create(probe.context, &(ucp_worker_params_t){0}, &probe.worker);
    if (status == UCS_OK)
        status = ucp_worker_get_address(probe.worker, &probe.address, bytes);
    if (status != UCS_OK)
        return fail(COLL_ERROR_SYSTEM, "UCX does not start: %s. Check UCX_TLS and UCX_NET_DEVICES",
                    ucs_status_string(status));
    *address = probe.address;
    return COLL_OK;
}

static void on_failure(void *context, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    target *peer = context;
    if (peer->next != REACHED)
        peer->failure = status;
}

void ucx_probe_add_target(const void *address)
{
    target *peer = &probe.targets[probe.target_count++];
    ucp_ep_params_t wanted = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS, .address = address};
    if (probe.handles_errors) {
        wanted.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
        wanted.err_mode = UCP_ERR_HANDLING_MODE_PEER;
        wanted.err_handler = (ucp_err_handler_t){on_failure, peer};
    }
    ucs_status_t status = ucp_ep_create(probe.worker, &wanted, &peer->endpoint);
    if (status != UCS_OK)
        *peer = (target){.failure = status};
}

static ucs_status_ptr_t begin(stage now, ucp_ep_h endpoint)
{
    switch (now) {
    case GREET:
        return ucp_tag_send_sync_nbx(endpoint, NULL, 0, GREETING_TAG, &plainly);
    case FLUSH:
        return ucp_ep_flush_nbx(endpoint, &plainly);
    case SAY_FAREWELL:
        return ucp_tag_send_nbx(endpoint, NULL, 0, FAREWELL_TAG, &plainly);
    default:
        return NULL;
    }
}

static void advance(target *peer)
{
    while (peer->failure == UCS_OK && peer->next != REACHED) {
        if (peer->request) {
            ucs_status_t status = ucp_request_check_status(peer->request);
            if (status == UCS_INPROGRESS)
                return;
            ucp_request_free(peer->request);
            peer->request = NULL;
            peer->failure = status;
            continue;
        }
        ucs_status_ptr_t request = begin(peer->next++, peer->endpoint);
        if (UCS_PTR_IS_ERR(request))
            peer->failure = UCS_PTR_STATUS(request);
        else
            peer->request = request;
    }
}

static void answer_sources(void)
{
    ucp_tag_recv_info_t info;
    for (ucp_tag_message_h message;
         (message = ucp_tag_probe_nb(probe.worker, 0, 0, true, &info));) {
        probe.farewells += info.sender_tag == FAREWELL_TAG;
        ucs_status_ptr_t request = ucp_tag_msg_recv_nbx(probe.worker, NULL, 0, message, &plainly);
        if (UCS_PTR_IS_PTR(request))
            ucp_request_free(request);
    }
}

probe_state ucx_probe_progress(void)
{
    probe_state state = {.moved = ucp_worker_progress(probe.worker) > 0, .unreached = -1};
    answer_sources();
    state.sources_done = probe.farewells;
    for (int i = 0; i < probe.target_count; i++) {
        target *peer = &probe.targets[i];
        advance(peer);
        if (peer->next == REACHED || state.failure)
            continue;
        state.unreached = i;
        if (peer->failure != UCS_OK)
            state.failure = ucs_status_string(peer->failure);
    }
    return state;
}

static double seconds_for(ucp_ep_h endpoint, size_t bytes)
{
    ucp_ep_evaluate_perf_param_t message = {UCP_EP_PERF_PARAM_FIELD_MESSAGE_SIZE, bytes};
    ucp_ep_evaluate_perf_attr_t answer = {UCP_EP_PERF_ATTR_FIELD_ESTIMATED_TIME};
    return ucp_ep_evaluate_perf(endpoint, &message, &answer) == UCS_OK ? answer.estimated_time : 0;
}

/* Before 1.14, only printing an endpoint tells what it uses: "lane[0]: 2:rc_verbs/mlx5_0:1.0 md".
 */
static void name_first_lane(ucp_ep_h endpoint, network_link *link)
{
    char listing[KIB] = "";
    FILE *stream = fmemopen(listing, sizeof listing - 1, "w");
    if (!stream)
        return;
    ucp_ep_print_info(endpoint, stream);
    fclose(stream);
    char *rest = strstr(listing, "lane[0]");
    const char *transport = strsep(&rest, "/");
    if (!rest)
        return;
    link->kind = strstr(transport, ":tcp") ? LINK_TCP : LINK_RDMA;
    char *device = strsep(&rest, " \n"), *path = strrchr(device, '.');
    snprintf(link->device, sizeof link->device, "%.*s", path ? (int)(path - device) : INT_MAX,
             device);
}

void ucx_probe_describe(network_link *link)
{
    ucp_ep_h endpoint = probe.targets[0].endpoint;
    link->latency = seconds_for(endpoint, 0);
    double transfer = seconds_for(endpoint, MIB) - link->latency;
    link->bandwidth = transfer > 0 ? MIB / transfer : 0;
    name_first_lane(endpoint, link);
}

static void disconnect(target *peer)
{
    ucp_request_param_t at_once = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                   .flags = UCP_EP_CLOSE_FLAG_FORCE};
    ucs_status_ptr_t closing =
        peer->endpoint && probe.handles_errors ? ucp_ep_close_nbx(peer->endpoint, &at_once) : NULL;
    if (UCS_PTR_IS_PTR(closing)) {
        for (int i = 0; i < CLOSING_ROUNDS && ucp_request_check_status(closing) == UCS_INPROGRESS;
             i++)
            ucp_worker_progress(probe.worker);
        ucp_request_free(closing);
    }
    if (peer->request)
        ucp_request_free(peer->request);
}

void ucx_probe_close(void)
{
    for (int i = 0; i < probe.target_count; i++)
        disconnect(&probe.targets[i]);
    if (probe.address)
        ucp_worker_release_address(probe.worker, probe.address);
    if (probe.worker)
        ucp_worker_destroy(probe.worker);
    if (probe.context)
        ucp_cleanup(probe.context);
    memset(&probe, 0, sizeof probe);
}
