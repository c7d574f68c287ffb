/* Finds out what the user and the site have told UCX, in the environment or in a ucx.conf, so that
 * ucx_context.c overrides none of it. UCX has no query for most of this, so these functions parse
 * what it prints. All calls are local. */
#ifndef TRANSPORT_NETWORK_UCX_SETTINGS_H
#define TRANSPORT_NETWORK_UCX_SETTINGS_H

#include <stdbool.h>
#include <ucp/api/ucp.h>

typedef struct ucx_value {
    char text[1024];
} ucx_value;

typedef struct ucx_settings {
    /* Each value is empty if UCX's default applies. */
    ucx_value transports, devices, rendezvous_threshold, zero_copy_threshold;
} ucx_settings;

ucs_status_t ucx_settings_read(const ucp_config_t *config, ucx_settings *told);
bool ucx_settings_allow_rdma(const ucx_settings *told);
bool ucx_settings_name_gpu_transport(const ucx_settings *told);
/* Whether an RDMA transport's queue length or buffer growth was set. */
bool ucx_settings_size_rdma_queues(void);
bool ucx_context_has_rdma(ucp_context_h context);

typedef struct ucx_tcp {
    bool opens; /* TCP opens on some interface. If not, UCX warns about every TCP setting */
    bool has_usual_segments;
} ucx_tcp;

ucx_tcp ucx_settings_of_tcp(const ucx_settings *told);

#endif
