#include "tools/measure/crew.h"

#include "runtime/progress/calls.h"

#include <stdio.h>

crew crew_of(coll_team *team, void *host_side)
{
    return (crew){team, host_side, coll_team_rank(team), coll_team_size(team)};
}

void crew_barrier(const crew *members)
{
    must(operation_run_internal(members->team, &(operation){BARRIER}));
}

void crew_combine(const crew *members, double *values, size_t count, coll_op op)
{
    operation wanted = {ALLREDUCE, .in_place = true, .output = values,
                        .bytes = count * sizeof *values,
                        .reduction = reduction_predefined(COLL_DOUBLE, op)};
    must(operation_run_internal(members->team, &wanted));
}

double crew_most(const crew *members, double mine)
{
    crew_combine(members, &mine, 1, COLL_MAX);
    return mine;
}

void crew_share(const crew *members, void *data, size_t bytes)
{
    must(
        operation_run_internal(members->team, &(operation){BCAST, .output = data, .bytes = bytes}));
}

bool crew_succeeded(const crew *members, coll_status status)
{
    if (members->rank == 0 && status != COLL_OK)
        say("%s", coll_error_message());
    crew_share(members, &status, sizeof status);
    return status == COLL_OK;
}

double crew_clock(const crew *members)
{
    static double start;
    if (start == 0)
        start = seconds_now();
    return crew_most(members, seconds_now() - start);
}

phrase crew_text(const crew *members)
{
    const layout *team = team_layout(members->team);
    phrase text;
    snprintf(text.text, sizeof text.text, "%d rank%s on %d node%s%s", team->size,
             team->size == 1 ? "" : "s", team->nodes.count, team->nodes.count == 1 ? "" : "s",
             team->crowded ? ", crowded" : "");
    return text;
}
