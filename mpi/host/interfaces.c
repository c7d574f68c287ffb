#include "mpi/host/interfaces.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

/* Reads an MCA parameter, wherever it was set, even in a file. MPI_T would work too, but it loads
 * every component. */
static const char *open_mpi_parameter(const char *name)
{
    int (*find)(const char *, int *) = dlsym(RTLD_DEFAULT, "mca_base_var_find_by_name");
    int (*get)(int, const void *, void *, void *) = dlsym(RTLD_DEFAULT, "mca_base_var_get_value");
    if (!find || !get)
        return NULL;
    int index;
    const char **value = NULL;
    if (find(name, &index) == 0 && get(index, &value, NULL, NULL) == 0 && value)
        return unless_empty(*value);
    /* A component that is not in use has no parameters. */
    char variable[64];
    snprintf(variable, sizeof variable, "OMPI_MCA_%s", name);
    return unless_empty(getenv(variable));
}

interface_filter host_interfaces(void)
{
    /* Variables that apply to messages come before those that apply to the launcher too. */
    static const char *const variables[] = {"FI_TCP_IFACE",
                                            "FI_SOCKETS_IFACE",
                                            "MVP_NETWORK_IFACE",
                                            "MPIR_CVAR_NETWORK_IFACE",
                                            "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE",
                                            "I_MPI_HYDRA_IFACE"};
    const char *list = open_mpi_parameter("btl_tcp_if_include");
    for (size_t i = 0; !list && i < LENGTH(variables); i++)
        list = unless_empty(getenv(variables[i]));
    return list ? (interface_filter){list, false}
                : (interface_filter){open_mpi_parameter("btl_tcp_if_exclude"), true};
}
