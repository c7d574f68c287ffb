/* Loads the layer, and UCX with it, leaving the process's signals and environment as they were. */
#include "mpi/front/front.h"
#include "support/basics.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* UCX reads these while it is loaded; a host that has loaded it already is not affected. */
static const struct {
    const char *name, *value, *unless_present;
} quiet_ucx[] = {
    {"UCX_ERROR_SIGNALS", "", NULL},
    {"UCX_DEBUG_SIGNO", "0", NULL},
    /* Hooking mmap takes up to 400 ms, and only RDMA's registration cache gains by it. */
    {"UCX_MEM_EVENTS", "no", "/dev/infiniband"},
};

static void *open_with_quiet_ucx(const char *file)
{
    bool set[LENGTH(quiet_ucx)] = {false};
    void *loaded_ucx = dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD);
    for (size_t i = 0; !loaded_ucx && i < LENGTH(quiet_ucx); i++) {
        const char *exception = quiet_ucx[i].unless_present;
        if (!getenv(quiet_ucx[i].name) && !(exception && access(exception, F_OK) == 0))
            set[i] = setenv(quiet_ucx[i].name, quiet_ucx[i].value, 0) == 0;
    }
    void *layer = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < LENGTH(quiet_ucx); i++)
        if (set[i])
            unsetenv(quiet_ucx[i].name);
    return layer;
}

layer_starter *layer_load(const char **failure)
{
    /* The user's own UCX settings may still ask for signals. */
    enum { STANDARD_SIGNALS = 32 };
    struct sigaction handlers[STANDARD_SIGNALS], now;
    for (int signal = 1; signal < STANDARD_SIGNALS; signal++)
        sigaction(signal, NULL, &handlers[signal]);
    stack_t stack;
    sigaltstack(NULL, &stack);

    void *layer = open_with_quiet_ucx(site_path("libcoll/" COLL_ABI ".so").text);
    layer_starter *start = layer ? (layer_starter *)dlsym(layer, "coll_mpi_start_layer") : NULL;
    if (!start) {
        static path reason;
        snprintf(reason.text, sizeof reason.text, "%s", dlerror());
        *failure = reason.text;
    }

    sigaltstack(&stack, NULL);
    for (int signal = 1; signal < STANDARD_SIGNALS; signal++)
        if (sigaction(signal, NULL, &now) == 0 && now.sa_handler != handlers[signal].sa_handler)
            sigaction(signal, &handlers[signal], NULL);
    return start;
}
