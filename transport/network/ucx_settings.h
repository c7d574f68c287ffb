/* What the user and the site have told UCX, in the environment or in a ucx.conf. */
#ifndef TRANSPORT_NETWORK_UCX_SETTINGS_H
#define TRANSPORT_NETWORK_UCX_SETTINGS_H

#include <stdbool.h>
#include <ucp/api/ucp.h>

typedef struct ucx_value {
    char text[1024];
} ucx_value;

typedef struct ucx_settings {
    /* Each is empty where UCX's default holds. */
    ucx_value transports, devices, rendezvous_threshold, zero_copy_threshold;
} ucx_settings;

ucs_status_t ucx_settings_read(const ucp_config_t *config, ucx_settings *told);
bool ucx_settings_allow_rdma(const ucx_settings *told);
bool ucx_settings_name_gpu_transport(const ucx_settings *told);
/* Whether an RDMA transport's queue length or buffer growth was set. */
bool ucx_settings_size_rdma_queues(void);
bool ucx_context_has_rdma(ucp_context_h context);

typedef struct ucx_tcp {
    bool opens; /* on some interface. If not, UCX warns of every setting for TCP */
    bool has_usual_segments;
} ucx_tcp;

ucx_tcp ucx_settings_of_tcp(const ucx_settings *told);

#endif
