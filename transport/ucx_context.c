#include "transport/ucx_context.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static void unless_set(ucp_config_t *config, const char *variable, const char *name,
                       const char *value)
{
    if (!getenv(variable))
        ucp_config_modify(config, name, value);
}

/* Up to 1.16, UCX knows the TCP transport's settings by the field's name alone; later only by the
 * full one. */
static void tcp_unless_set(ucp_config_t *config, const char *variable, const char *value)
{
    unsigned major, minor, patch;
    ucp_get_version(&major, &minor, &patch);
    unless_set(config, variable, variable + strlen(major > 1 || minor >= 17 ? "UCX_" : "UCX_TCP_"),
               value);
}

static bool tunes_tcp(ucx_options options)
{
    return options.tcp_only && !options.one_node && !getenv("UCX_TLS");
}

static void configure(ucp_config_t *config, ucx_options options)
{
    /* UCX's posix transport does nothing that sysv does not, and fails where /dev/shm is small. */
    unless_set(config, "UCX_TLS", "TLS", options.one_node ? "sysv,self" : "^posix");
    if (options.never_blocks && !options.one_node)
        tcp_unless_set(config, "UCX_TCP_CONN_NB", "y");
    if (!tunes_tcp(options))
        return;
    /* Over TCP a rendezvous costs four more trips through the kernel, and holds up a sender that
     * its socket's buffer could let go. Each piece of an eager message costs one trip. */
    unless_set(config, "UCX_RNDV_THRESH", "RNDV_THRESH", "2M");
    unless_set(config, "UCX_ZCOPY_THRESH", "ZCOPY_THRESH", "8K");
    tcp_unless_set(config, "UCX_TCP_RX_SEG_SIZE", "136K");
}

bool ucx_sees_rdma(void)
{
    glob_t devices;
    bool found = glob("/sys/class/infiniband/*", GLOB_NOSORT, NULL, &devices) == 0;
    globfree(&devices);
    return found;
}

ucs_status_t ucx_context_open(ucx_options options, ucp_context_h *context)
{
    ucp_config_t *config;
    ucs_status_t status = ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    configure(config, options);
    ucp_params_t wanted = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS,
        .features = UCP_FEATURE_TAG | (options.watchful ? UCP_FEATURE_WAKEUP : 0),
        .estimated_num_eps = (size_t)options.peers};
    status = ucp_init(&wanted, config, context);
    ucp_config_release(config);
    return status;
}
