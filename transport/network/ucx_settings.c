#include "transport/network/ucx_settings.h"

#include "support/basics.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uct/api/uct.h>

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
    /* Newer versions print a threshold as one for each side of the node's edge. */
    bool is_usual =
        strcmp(found.text, usual) == 0 || strcmp(found.text, "intra:auto,inter:auto") == 0;
    return is_usual && !getenv(variable) ? (ucx_value){""} : found;
}

ucs_status_t ucx_settings_read(const ucp_config_t *config, ucx_settings *told)
{
    /* Printing them is the only way that UCP has to tell its settings. */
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
    /* Only an RDMA device's name has a port. */
    return allows(&told->transports, "@(ib|rc|dc|ud|srd)*", "ib") &&
           allows(&told->devices, "*:*", "");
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
