#include "mpi/host/devices.h"

#include "support/basics.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool may_open_any(const char *pattern)
{
    glob_t files;
    bool found = false;
    if (glob(pattern, GLOB_NOSORT, NULL, &files) != 0)
        return false;
    for (size_t i = 0; !found && i < files.gl_pathc; i++)
        found = access(files.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&files);
    return found;
}

static bool hides_all(const char *variable)
{
    const char *list = getenv(variable);
    return list && (!*list || strcmp(list, "-1") == 0 || strcmp(list, "NoDevFiles") == 0);
}

static bool is_loaded(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return library && dlclose(library) == 0;
}

/* Device files, since hwloc would start each vendor's runtime to find out. Any display has a render
 * node, so Intel's count only beside Level Zero. */
bool devices_include_gpu(void)
{
    return (!hides_all("CUDA_VISIBLE_DEVICES") &&
            (may_open_any("/dev/nvidia[0-9]*") || may_open_any("/dev/dxg"))) ||
           (!hides_all("ROCR_VISIBLE_DEVICES") && may_open_any("/dev/kfd")) ||
           (may_open_any("/dev/dri/renderD*") && is_loaded("libze_loader.so.1"));
}

static bool exists(const char *pattern)
{
    glob_t files;
    bool found = glob(pattern, GLOB_NOSORT, NULL, &files) == 0;
    globfree(&files);
    return found;
}

/* By its driver, since udev renames devices: EFA's efa_0 becomes rdmap0s6. */
static bool is_foreign_driver(const char *link)
{
    /* EFA, Omni-Path, TrueScale and usNIC. */
    static const char *const drivers[] = {"*/efa", "*/hfi1", "*/ib_qib", "*/enic"};
    char driver[PATH_MAX] = "";
    if (readlink(link, driver, sizeof driver - 1) < 0)
        return false;
    for (size_t i = 0; i < LENGTH(drivers); i++)
        if (fnmatch(drivers[i], driver, 0) == 0)
            return true;
    return false;
}

bool devices_need_host_transport(void)
{
    /* Slingshot and BXI. */
    bool found = exists("/sys/class/cxi/*") || exists("/sys/class/bxi/*");
    glob_t links = {0};
    glob("/sys/class/infiniband/*/device/driver", GLOB_NOSORT, NULL, &links);
    for (size_t i = 0; !found && i < links.gl_pathc; i++)
        found = is_foreign_driver(links.gl_pathv[i]);
    globfree(&links);
    return found;
}
