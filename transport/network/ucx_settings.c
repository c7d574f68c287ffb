#include "transport/network/ucx_settings.h"

#include "support/basics.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucs/config/parser.h>
#include <uct/api/uct.h>
#include <unistd.h>

static ucx_value value_in(const char *listing, const char *variable, const char *usual)
{
    ucx_value found = {""};
    char start[64];
    snprintf(start, sizeof start, "\n%s=", variable);
    const char *text = strstr(listing, start);
    if (text) {
        text += strlen(start);
        snprintf(found.text, sizeof found.text, "%.*s", (int)strcspn(text, "\n"), text);
    }
    /* Newer versions of UCX print a threshold as two values: inside a node, and between nodes. */
    bool is_usual =
        strcmp(found.text, usual) == 0 || strcmp(found.text, "intra:auto,inter:auto") == 0;
    return is_usual && !getenv(variable) ? (ucx_value){""} : found;
}

ucs_status_t ucx_settings_read(const ucp_config_t *config, ucx_settings *told)
{
    /* UCP can only report its settings by printing them. */
    char listing[16 * KIB] = "\n";
    FILE *stream = fmemopen(listing + 1, sizeof listing - 2, "w");
    if (!stream)
        return UCS_ERR_NO_MEMORY;
    ucp_config_print(config, stream, NULL, UCS_CONFIG_PRINT_CONFIG);
    fclose(stream);
    *told = (ucx_settings){.transports = value_in(listing, "UCX_TLS", "all"),
                           .devices = value_in(listing, "UCX_NET_DEVICES", "all"),
                           .rendezvous_threshold = value_in(listing, "UCX_RNDV_THRESH", "auto"),
                           .zero_copy_threshold = value_in(listing, "UCX_ZCOPY_THRESH", "auto")};
    return UCS_OK;
}

/* Whether a word of a list such as "^rc,\tcp" fits a shell pattern. */
static bool has_word(ucx_value list, const char *pattern)
{
    for (char *rest = list.text, *word; (word = strsep(&rest, ",^\\"));)
        if (*word && fnmatch(pattern, word, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static bool allows(const ucx_value *list, const char *some_of_it, const char *all_of_it)
{
    if (*list->text == '^')
        return !has_word(*list, all_of_it);
    return !*list->text || has_word(*list, "all") || has_word(*list, some_of_it);
}

bool ucx_settings_allow_rdma(const ucx_settings *told)
{
    /* Only the name of an RDMA device has a colon, which precedes the port. */
    return allows(&told->transports, "@(ib|rc|dc|ud|srd)*", "ib") &&
           allows(&told->devices, "*:*", "");
}

bool ucx_settings_name_gpu_transport(const ucx_settings *told)
{
    return has_word(told->transports, "@(cuda|gdr|rocm|ze|gaudi|*_gda)*");
}

/* Searches UCX's printed output line by line, since the whole may be hundreds of kilobytes. */
typedef struct line_search {
    bool (*is_wanted)(const char *line);
    bool found;
    size_t used;
    char line[128]; /* the rest of a longer line is dropped */
} line_search;

static ssize_t search_text(void *context, const char *text, size_t bytes)
{
    line_search *search = context;
    for (size_t i = 0; i < bytes; i++) {
        search->line[search->used] = text[i];
        if (text[i] != '\n') {
            search->used += search->used < sizeof search->line - 1;
            continue;
        }
        search->line[search->used] = '\0';
        search->used = 0;
        search->found |= search->is_wanted(search->line);
    }
    return (ssize_t)bytes;
}

static FILE *stream_into(line_search *search)
{
    return fopencookie(search, "w", (cookie_io_functions_t){.write = search_text});
}

static bool is_rdma_queue_setting(const char *assignment)
{
    return fnmatch("UCX_@(IB|RC|UD|DC|SRD|GGA)_*@(RX_QUEUE_LEN|[RT]X_BUFS_GROW)=*", assignment,
                   FNM_EXTMATCH) == 0;
}

static bool is_unusual_queue_setting(const char *line)
{
    return is_rdma_queue_setting(line) &&
           fnmatch("*@(QUEUE_LEN=409[56]|RX_BUFS_GROW=0|TX_BUFS_GROW=1024)", line, FNM_EXTMATCH) !=
               0;
}

bool ucx_settings_size_rdma_queues(void)
{
    for (char **variable = environ; variable && *variable; variable++)
        if (is_rdma_queue_setting(*variable))
            return true;
    /* A setting from a ucx.conf shows only in UCX's final values. UCX 1.13 lists a transport's
     * values only after a query has loaded its module. */
    uct_component_h *components;
    unsigned count;
    if (uct_query_components(&components, &count) == UCS_OK)
        uct_release_component_list(components);
    line_search search = {is_unusual_queue_setting};
    FILE *stream = stream_into(&search);
    if (!stream)
        return true;
    /* Newer versions take a filter as a fifth argument, which older ones never look at. */
    typedef void printer(FILE *, const char *, ucs_config_print_flags_t, ucs_list_link_t *,
                         const char *);
    printer *volatile print = (printer *)(void (*)(void))ucs_config_parser_print_all_opts;
    print(stream, "UCX_", UCS_CONFIG_PRINT_CONFIG, &ucs_config_global_list, NULL);
    fclose(stream);
    return search.found;
}

/* Matches a line such as "# resource 2 : md 1 dev 2 flags -- rc_verbs/mlx5_0:1". */
static bool is_rdma_resource(const char *line)
{
    return fnmatch("* resource * @(rc_*|ud_*|dc_*|srd)/*:*", line, FNM_EXTMATCH) == 0;
}

bool ucx_context_has_rdma(ucp_context_h context)
{
    line_search search = {is_rdma_resource};
    FILE *stream = stream_into(&search);
    if (!stream)
        return true;
    ucp_context_print_info(context, stream);
    fclose(stream);
    return search.found;
}

static ucx_tcp ask_tcp_domain(uct_md_h domain, const ucx_value *devices)
{
    ucx_tcp found = {0};
    uct_tl_resource_desc_t *resources;
    unsigned count;
    if (uct_md_query_tl_resources(domain, &resources, &count) != UCS_OK)
        return found;
    for (unsigned i = 0; i < count; i++)
        found.opens |= allows(devices, resources[i].dev_name, resources[i].dev_name);
    uct_release_tl_resource_list(resources);

    uct_iface_config_t *config;
    char size[32];
    if (uct_md_iface_config_read(domain, "tcp", NULL, NULL, &config) != UCS_OK)
        return found;
    found.has_usual_segments = !getenv("UCX_TCP_RX_SEG_SIZE") &&
                               uct_config_get(config, "RX_SEG_SIZE", size, sizeof size) == UCS_OK &&
                               strcmp(size, "64K") == 0;
    uct_config_release(config);
    return found;
}

static ucx_tcp ask_tcp_component(uct_component_h component, const ucx_value *devices)
{
    ucx_tcp found = {0};
    uct_md_config_t *config;
    uct_md_h domain;
    if (uct_md_config_read(component, NULL, NULL, &config) != UCS_OK)
        return found;
    if (uct_md_open(component, "tcp", config, &domain) == UCS_OK) {
        found = ask_tcp_domain(domain, devices);
        uct_md_close(domain);
    }
    uct_config_release(config);
    return found;
}

ucx_tcp ucx_settings_of_tcp(const ucx_settings *told)
{
    ucx_tcp found = {0};
    uct_component_h *components;
    unsigned count;
    if (!allows(&told->transports, "tcp", "tcp") ||
        uct_query_components(&components, &count) != UCS_OK)
        return found;
    for (unsigned i = 0; i < count; i++) {
        uct_component_attr_t about = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};
        if (uct_component_query(components[i], &about) == UCS_OK && strcmp(about.name, "tcp") == 0)
            found = ask_tcp_component(components[i], &told->devices);
    }
    uct_release_component_list(components);
    return found;
}
