#include "transport/network/ucx_context.h"

#include "support/basics.h"
#include "transport/network/adapters.h"
#include "transport/network/ucx_modules.h"
#include "transport/network/ucx_settings.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static interfaces kept_to;
static rdma_ports near_ports;

static bool is_older_than(unsigned wanted_minor)
{
    unsigned major, minor, patch;
    ucp_get_version(&major, &minor, &patch);
    return major == 1 && minor < wanted_minor;
}

static bool exists(const char *pattern)
{
    glob_t files;
    bool found = glob(pattern, GLOB_NOSORT, NULL, &files) == 0;
    globfree(&files);
    return found;
}

bool ucx_may_use_rdma(void)
{
    ucp_config_t *config;
    ucx_settings told;
    ucx_leave_gpu_modules_out();
    if (!exists("/sys/class/infiniband/*") || ucp_config_read(NULL, NULL, &config) != UCS_OK)
        return false;
    bool allowed = ucx_settings_read(config, &told) != UCS_OK || ucx_settings_allow_rdma(&told);
    ucp_config_release(config);
    return allowed;
}

void ucx_keep_to(const interfaces *allowed, int numa)
{
    kept_to = *allowed;
    rdma_ports_find("/sys", numa, &near_ports);
}

/* Returns the devices to use, as in "eth0,mlx5_0:1", or an empty text if there are too many. */
static ucx_value kept_devices(void)
{
    ucx_value list = {""};
    size_t used = 0;
    for (int i = 0; i < kept_to.count + near_ports.count && used < sizeof list.text; i++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%s", i ? "," : "",
                                 i < kept_to.count ? kept_to.list[i].name
                                                   : near_ports.names[i - kept_to.count]);
    return used < sizeof list.text && near_ports.count >= 0 ? list : (ucx_value){""};
}

static void choose_devices(ucp_config_t *config, ucx_settings *told)
{
    if (*told->devices.text || !(kept_to.narrowed || near_ports.narrowed))
        return;
    told->devices = kept_devices();
    if (!*told->devices.text)
        return;
    ucp_config_modify(config, "NET_DEVICES", told->devices.text);
    /* The list may name ports that are down, about which UCX would warn. */
    ucp_config_modify(config, "WARN_INVALID_CONFIG", "n");
}

static void choose_transports(ucp_config_t *config, ucx_options options)
{
    /* UCX's posix transport does nothing that sysv does not, and fails where /dev/shm is small. */
    static const char *const without[2][2] = {{"^posix", "^posix,ib"},
                                              {"^posix,cma", "^posix,cma,ib"}};
    ucp_config_modify(config, "TLS",
                      options.one_node ? "sysv,self"
                                       : without[options.no_single_copy][options.no_rdma]);
    if (options.no_single_copy || options.no_rdma)
        ucp_config_modify(config, "WARN_INVALID_CONFIG", "n");
    /* Inside a node the pool carries nearly all data, so UCX's 4 MiB of buffers would lie idle. */
    if (getenv("UCX_MM_FIFO_SIZE") || getenv("UCX_SYSV_FIFO_SIZE"))
        return;
    ucp_config_modify(config, "MM_FIFO_SIZE", "64");
    ucp_config_modify(config, "MM_RX_BUFS_GROW", "72");
}

/* Up to UCX 1.16, a TCP setting must be named without its "TCP_" prefix. Later versions need the
 * prefix. */
static void set_for_tcp(ucp_config_t *config, const char *name, const char *value)
{
    ucp_config_modify(config, name + (is_older_than(17) ? strlen("TCP_") : 0), value);
}

/* Limits a TCP connect to about `seconds` by setting the count of SYN retries. Linux waits 1 s for
 * the first answer, and doubles the wait with each retry. */
static void limit_connecting(ucp_config_t *config, int seconds)
{
    int repetitions = 1;
    while ((4 << repetitions) - 1 <= seconds)
        repetitions++;
    char text[16];
    snprintf(text, sizeof text, "%d", repetitions);
    set_for_tcp(config, "TCP_SYN_CNT", text);
    /* In UCX 1.13, setting TCP_SYN_CNT also zeroes TCP_TX_MAX_BUFS. */
    set_for_tcp(config, "TCP_TX_MAX_BUFS", "-1");
    set_for_tcp(config, "TCP_CONN_NB", "n");
}

/* Keeps the probe's buffers under 128 KiB. Freeing a larger block raises glibc's mmap threshold.
 * The program's arrays would then lie elsewhere than without libcoll, which can double the time to
 * copy them. */
static void keep_buffers_small(ucp_config_t *config)
{
    set_for_tcp(config, "TCP_TX_SEG_SIZE", "8K");
    set_for_tcp(config, "TCP_RX_SEG_SIZE", "8K");
    set_for_tcp(config, "TCP_TX_BUFS_GROW", "4");
    set_for_tcp(config, "TCP_RX_BUFS_GROW", "4");
}

static void tune_tcp(ucp_config_t *config, ucx_options options, const ucx_settings *told)
{
    ucx_tcp tcp = ucx_settings_of_tcp(told);
    if (!tcp.opens)
        return;
    if (options.connect_seconds > 0)
        limit_connecting(config, options.connect_seconds);
    else if (options.never_blocks)
        set_for_tcp(config, "TCP_CONN_NB", "y");
    if (options.is_probe)
        keep_buffers_small(config);
    if (!options.tcp_only)
        return;
    /* Over TCP a rendezvous costs four more trips through the kernel, and blocks a sender whose
     * data would fit in the socket's buffer. Each segment of an eager message costs one trip. So
     * use a high threshold and large segments. */
    if (!*told->rendezvous_threshold.text)
        ucp_config_modify(config, "RNDV_THRESH", "1M");
    if (!*told->zero_copy_threshold.text)
        ucp_config_modify(config, "ZCOPY_THRESH", "8K");
    if (tcp.has_usual_segments && !options.is_probe) {
        set_for_tcp(config, "TCP_RX_SEG_SIZE", "264K");
        if (!getenv("UCX_TCP_TX_SEG_SIZE"))
            set_for_tcp(config, "TCP_TX_SEG_SIZE", "64K");
    }
}

/* A registration cache that is not told of unmaps would send the pages that used to lie at an
 * address. Creating one could also install UCX's memory hooks over the host MPI's. So this
 * overrides the user's settings. */
static void turn_off_registration_caches(ucp_config_t *config)
{
    ucp_config_modify(config, "RCACHE_ENABLE", "n");
    if (!is_older_than(16))
        return;
    /* Before UCX 1.16, the verbs and knem drivers have caches of their own. Set their options only
     * if the device exists, since UCX warns about a setting that no driver uses. */
    if (exists("/dev/infiniband/uverbs*"))
        ucp_config_modify(config, "REG_METHODS", "direct");
    if (access("/dev/knem", R_OK | W_OK) == 0)
        ucp_config_modify(config, "RCACHE", "n");
}

/* By default each RDMA interface pins 4,096 receive buffers, and adds 1,024 send buffers at a time.
 * Fewer will do: a collective seldom has more than one message from each peer under way, and a
 * sender retransmits a message that finds no buffer. */
static void shorten_rdma_queues(ucp_config_t *config, int peers)
{
    enum { SHORTEST_QUEUE = 256, LONGEST_QUEUE = 1024 };
    char length[16];
    snprintf(length, sizeof length, "%zu",
             smaller(larger((size_t)peers, SHORTEST_QUEUE), LONGEST_QUEUE));
    ucp_config_modify(config, "IB_RX_QUEUE_LEN", length);
    ucp_config_modify(config, "IB_RX_BUFS_GROW", "64");
    ucp_config_modify(config, "IB_TX_BUFS_GROW", "64");
}

static ucs_status_t configure(ucp_config_t *config, ucx_options options)
{
    ucx_settings told;
    ucs_status_t status = ucx_settings_read(config, &told);
    if (status != UCS_OK)
        return status;
    if (!*told.transports.text)
        choose_transports(config, options);
    /* UCX would warn that the GPU transports, whose modules were left out, are missing. */
    if (ucx_settings_name_gpu_transport(&told))
        ucp_config_modify(config, "WARN_INVALID_CONFIG", "n");
    if (!options.one_node) {
        choose_devices(config, &told);
        tune_tcp(config, options, &told);
    }
    if (!ucx_hears_of_unmaps())
        turn_off_registration_caches(config);
    return UCS_OK;
}

static ucs_status_t open_context(ucx_options options, bool short_queues, ucp_context_h *context)
{
    ucp_config_t *config;
    ucs_status_t status = ucp_config_read(NULL, NULL, &config);
    if (status != UCS_OK)
        return status;
    ucp_params_t wanted = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_ESTIMATED_NUM_EPS,
        .features = UCP_FEATURE_TAG | (options.watchful ? UCP_FEATURE_WAKEUP : UCP_FEATURE_AM),
        .estimated_num_eps = (size_t)options.peers};
    status = configure(config, options);
    if (short_queues)
        shorten_rdma_queues(config, options.peers);
    if (status == UCS_OK)
        status = ucp_init(&wanted, config, context);
    ucp_config_release(config);
    return status;
}

ucs_status_t ucx_context_open(ucx_options options, ucp_context_h *context)
{
    ucx_leave_gpu_modules_out();
    bool short_queues = !options.one_node && !options.no_rdma && ucx_may_use_rdma() &&
                        !ucx_settings_size_rdma_queues();
    ucs_status_t status = open_context(options, short_queues, context);
    if (status != UCS_OK || !short_queues || ucx_context_has_rdma(*context))
        return status;
    /* UCX can use none of the RDMA ports, so a worker would warn about the unused queue settings.
     * Open the context again without them. */
    ucp_cleanup(*context);
    return open_context(options, false, context);
}
