#include "mpi/layer/devices.h"

#include "support/basics.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <glob.h>
#include <hwloc.h>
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

static bool is_foreign_fabric(const struct hwloc_obj *device)
{
    /* Slingshot, Omni-Path, TrueScale, usNIC and BXI. Slingshot 10 names its Mellanox cards hsn
     * too, so the driver's name or hwloc's subtype decides. */
    static const char *const names[] = {"cxi[0-9]*", "hfi1_*",    "qib[0-9]*",
                                        "usnic_*",   "bxi[0-9]*", "efa_*"};
    for (size_t i = 0; device->name && i < LENGTH(names); i++)
        if (fnmatch(names[i], device->name, 0) == 0)
            return true;
    return device->subtype && strcmp(device->subtype, "Slingshot") == 0;
}

bool devices_need_host_transport(void)
{
    /* Processors, the PCI bus and GPU runtimes are slow to read, and show no more fabrics. */
    static const char *const slow[] = {"x86",  "pci",  "linux:pci", "linux:cpu", "cuda",
                                       "nvml", "rsmi", "gl",        "opencl",    "levelzero"};
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return false;
    for (size_t i = 0; i < LENGTH(slow); i++)
        hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, slow[i]);
    hwloc_topology_set_all_types_filter(machine, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_type_filter(machine, HWLOC_OBJ_OS_DEVICE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    bool found = false;
    if (hwloc_topology_load(machine) == 0)
        for (hwloc_obj_t device = NULL; !found && (device = hwloc_get_next_osdev(machine, device));)
            found = is_foreign_fabric(device);
    hwloc_topology_destroy(machine);
    return found;
}
