/* likwid's marker regions: one for each collective, algorithm and size, around the timed calls. */
#include "tools/collbench/collbench.h"

#include <stdlib.h>

#ifdef LIKWID_PERFMON
#include <likwid.h>

#include <likwid-marker.h>
static const char *const lacking = NULL;
#else
#define LIKWID_MARKER_INIT
#define LIKWID_MARKER_START(name) (void)(name)
#define LIKWID_MARKER_STOP(name) (void)(name)
#define LIKWID_MARKER_CLOSE
static const char *const lacking = "collbench was built without likwid";
#endif

static char region[100]; /* as much as likwid keeps */

const char *markers_open(void)
{
    if (lacking)
        return lacking;
    if (!getenv("LIKWID_FILEPATH"))
        return "collbench does not run under likwid-perfctr -m";
    LIKWID_MARKER_INIT;
#ifdef LIKWID_PERFMON
    if (perfmon_getNumberOfGroups() <= 0)
        return "likwid finds no hardware counters here";
#endif
    return NULL;
}

void markers_name(const result *row)
{
    snprintf(region, sizeof region, "%.20s:%.11s:%.66s", collective_names[row->kind],
             size_text(row->bytes).text, row->label.text);
}

void markers_mark(bool inside)
{
    if (inside)
        LIKWID_MARKER_START(region);
    if (!inside)
        LIKWID_MARKER_STOP(region);
}

void markers_close(void)
{
    LIKWID_MARKER_CLOSE;
}
