#include "tools/collrun/base/host_name.h"

#include <limits.h>
#include <unistd.h>

const char *local_host_name(void)
{
    static char name[HOST_NAME_MAX + 1];
    if (!*name)
        gethostname(name, sizeof name - 1);
    return name;
}
