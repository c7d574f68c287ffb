#include "mpi/host/devices.h"

#include "support/basics.h"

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

/* Whether any device has a driver with a matching name. Device names will not do, since udev
 * renames devices: EFA's efa_0 becomes rdmap0s6. */
static bool any_driver_is(const char *links_pattern, const char *names_pattern)
{
    glob_t links = {0};
    glob(links_pattern, GLOB_NOSORT, NULL, &links);
    bool found = false;
    for (size_t i = 0; !found && i < links.gl_pathc; i++) {
        char driver[PATH_MAX] = "";
        found = readlink(links.gl_pathv[i], driver, sizeof driver - 1) > 0 &&
                fnmatch(names_pattern, basename(driver), FNM_EXTMATCH) == 0;
    }
    globfree(&links);
    return found;
}

/* This looks at device files, since hwloc would start each vendor's runtime to find out. */
bool devices_include_gpu(void)
{
    return (!hides_all("CUDA_VISIBLE_DEVICES") &&
            (may_open_any("/dev/nvidia[0-9]*") || may_open_any("/dev/dxg"))) ||
           (!hides_all("ROCR_VISIBLE_DEVICES") && may_open_any("/dev/kfd")) ||
           (may_open_any("/dev/dri/renderD*") &&
            any_driver_is("/sys/class/drm/renderD*/device/driver", "@(i915|xe)"));
}

static bool exists(const char *pattern)
{
    glob_t files;
    bool found = glob(pattern, GLOB_NOSORT, NULL, &files) == 0;
    globfree(&files);
    return found;
}

bool devices_need_host_transport(void)
{
    /* Slingshot and BXI; then EFA, Omni-Path, TrueScale and usNIC. */
    return exists("/sys/class/cxi/*") || exists("/sys/class/bxi/*") ||
           any_driver_is("/sys/class/infiniband/*/device/driver", "@(efa|hfi1|ib_qib|enic)");
}
