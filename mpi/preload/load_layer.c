/* Loads the layer, and UCX with it, leaving the process's signals, memory hooks and environment as
 * they were. */
#include "mpi/preload/load_layer.h"

#include "support/basics.h"
#include "support/settings/site.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* UCX reads these while it is loaded; a host that has loaded it already is not affected. */
static const struct {
    const char *name, *value;
} quiet_ucx[] = {
    {"UCX_ERROR_SIGNALS", ""},
    {"UCX_DEBUG_SIGNO", "0"},
    /* UCX's patch of munmap would replace the host's, whose registration cache then goes stale. */
    {"UCX_MEM_EVENTS", "no"},
};

/* The user's values of these variables are meant for the host's UCX, so they are overridden while
 * the layer loads and restored afterwards. */
static void *open_with_quiet_ucx(const char *file)
{
    if (dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD))
        return dlopen(file, RTLD_NOW | RTLD_LOCAL);
    const char *users[LENGTH(quiet_ucx)]; /* libc never frees a value that setenv replaces */
    for (size_t i = 0; i < LENGTH(quiet_ucx); i++) {
        users[i] = getenv(quiet_ucx[i].name);
        setenv(quiet_ucx[i].name, quiet_ucx[i].value, true);
    }
    void *layer = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < LENGTH(quiet_ucx); i++)
        if (users[i])
            setenv(quiet_ucx[i].name, users[i], true);
        else
            unsetenv(quiet_ucx[i].name);
    return layer;
}

layer_starter *layer_load(const char *abi, const char **failure)
{
    /* Other libraries that load with the layer may take signals too. */
    enum { STANDARD_SIGNALS = 32 };
    struct sigaction handlers[STANDARD_SIGNALS], now;
    for (int signal = 1; signal < STANDARD_SIGNALS; signal++)
        sigaction(signal, NULL, &handlers[signal]);
    stack_t stack;
    sigaltstack(NULL, &stack);

    char name[64];
    snprintf(name, sizeof name, "libcoll/%s.so", abi);
    void *layer = open_with_quiet_ucx(path_beside_this_code(name).text);
    layer_starter *start = layer ? (layer_starter *)dlsym(layer, "coll_mpi_start_layer") : NULL;
    if (!start) {
        static file_path reason;
        snprintf(reason.text, sizeof reason.text, "%s", dlerror());
        *failure = reason.text;
    }

    sigaltstack(&stack, NULL);
    for (int signal = 1; signal < STANDARD_SIGNALS; signal++)
        if (sigaction(signal, NULL, &now) == 0 && now.sa_handler != handlers[signal].sa_handler)
            sigaction(signal, &handlers[signal], NULL);
    return start;
}
