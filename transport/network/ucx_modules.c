#include "transport/network/ucx_modules.h"

#include "support/basics.h"
#include "transport/network/ucx_settings.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <ucs/config/global_opts.h>

/* "gda" is the part of the mlx5 transport that a GPU drives. */
static const char *const gpu_modules[] = {"cuda", "rocm", "ze", "gaudi", "gda"};

static int is_gpu_module(struct dl_phdr_info *library, size_t bytes, void *context)
{
    (void)bytes, (void)context;
    for (size_t i = 0; i < LENGTH(gpu_modules); i++) {
        char pattern[64];
        snprintf(pattern, sizeof pattern, "*/libuct*_%s.so*", gpu_modules[i]);
        if (fnmatch(pattern, library->dlpi_name, 0) == 0)
            return true;
    }
    return false;
}

/* cuDeviceGetCount and hsa_system_get_info return 0 only if their runtime has been started, and
 * neither starts it. */
static bool gpu_runtime_has_started(void)
{
    enum { HSA_MAJOR_VERSION = 0 };
    void *cuda = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD),
         *hsa = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*count_devices)(int *) = cuda ? dlsym(cuda, "cuDeviceGetCount") : NULL;
    int (*describe_system)(int, void *) = hsa ? dlsym(hsa, "hsa_system_get_info") : NULL;
    int answer;
    bool started = (count_devices && count_devices(&answer) == 0) ||
                   (describe_system && describe_system(HSA_MAJOR_VERSION, &answer) == 0);
    if (cuda)
        dlclose(cuda);
    if (hsa)
        dlclose(hsa);
    return started;
}

static void append(ucx_value *list, const char *word)
{
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, ",%s", word);
}

static bool allows_gpu_module(const char *pattern)
{
    for (size_t i = 0; i < LENGTH(gpu_modules); i++)
        if (fnmatch(pattern, gpu_modules[i], 0) == 0)
            return true;
    return false;
}

/* UCX_MODULES is "all", a list of the modules to load, or after "^" a list of those to leave out.
 * Each new list starts with a name that no module has, since UCX takes no empty list. */
static ucx_value without_gpu_modules(ucx_value told)
{
    bool is_all = strcmp(told.text, "all") == 0 || strcmp(told.text, "*") == 0;
    if (is_all || *told.text == '^') {
        ucx_value left_out = is_all ? (ucx_value){"^none"} : told;
        for (size_t i = 0; i < LENGTH(gpu_modules); i++)
            append(&left_out, gpu_modules[i]);
        return left_out;
    }
    ucx_value kept = {"none"};
    for (char *rest = told.text, *pattern; (pattern = strsep(&rest, ","));)
        if (*pattern && !allows_gpu_module(pattern))
            append(&kept, pattern);
    return kept;
}

static void narrow_modules(void)
{
    ucx_value told = {""};
    if (!dl_iterate_phdr(is_gpu_module, NULL) && !gpu_runtime_has_started() &&
        ucs_global_opts_get_value("MODULES", told.text, sizeof told.text) == UCS_OK)
        ucs_global_opts_set_value("MODULES", without_gpu_modules(told).text);
}

void ucx_leave_gpu_modules_out(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, narrow_modules);
}
