#include "topology/quota.h"

#include "support/basics.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads up to two numbers. What is missing or "max" counts as 0. */
static void read_numbers(const char *folder, const char *name, double numbers[2])
{
    char path[2 * PATH_MAX], line[64], *rest;
    numbers[0] = numbers[1] = 0;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fgets(line, sizeof line, file)) {
        numbers[0] = strtod(line, &rest);
        numbers[1] = strtod(rest, NULL);
    }
    fclose(file);
}

static double cores_allowed(const char *folder, bool unified)
{
    double time[2], period[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", time);
    if (!unified) {
        read_numbers(folder, "cpu.cfs_period_us", period);
        time[1] = period[0];
    }
    return time[0] > 0 && time[1] > 0 ? time[0] / time[1] : 0;
}

static bool lists_cpu(const char *controllers)
{
    char list[128];
    snprintf(list, sizeof list, ",%.100s,", controllers);
    return strstr(list, ",cpu,") != NULL;
}

quota quota_of_process(const char *membership_file, const char *mount)
{
    quota tightest = {0};
    FILE *file = fopen(membership_file, "re");
    if (!file)
        return tightest;
    for (char line[PATH_MAX / 2]; fgets(line, sizeof line, file);) {
        char *rest = line, folder[PATH_MAX];
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group || (*controllers && !lists_cpu(controllers)))
            continue;
        snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, group);
        for (char *end = strchr(folder, '\0'); end && end >= folder + strlen(mount);
             end = strrchr(folder, '/')) {
            *end = '\0';
            double cores = cores_allowed(folder, !*controllers);
            if (cores > 0 && (tightest.cores == 0 || cores <= tightest.cores))
                tightest = (quota){cores, hash_text(0, folder)};
        }
    }
    fclose(file);
    return tightest;
}
