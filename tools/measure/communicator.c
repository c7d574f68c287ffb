#include "tools/measure/communicator.h"

#include "runtime/calls/calls.h"

#include <stdio.h>

communicator communicator_of_team(coll_team *team, void *host_side)
{
    return (communicator){team, host_side, coll_team_rank(team), coll_team_size(team)};
}

void communicator_barrier(const communicator *members)
{
    must(operation_run_internal(members->team, &(operation){BARRIER}));
}

void communicator_combine(const communicator *members, double *values, size_t count, coll_op op)
{
    operation wanted = {ALLREDUCE, .in_place = true, .output = values,
                        .bytes = count * sizeof *values,
                        .reduction = reduction_predefined(COLL_DOUBLE, op)};
    must(operation_run_internal(members->team, &wanted));
}

double communicator_most(const communicator *members, double mine)
{
    communicator_combine(members, &mine, 1, COLL_MAX);
    return mine;
}

void communicator_share(const communicator *members, void *data, size_t bytes)
{
    must(
        operation_run_internal(members->team, &(operation){BCAST, .output = data, .bytes = bytes}));
}

bool communicator_succeeded(const communicator *members, coll_status status)
{
    if (members->rank == 0 && status != COLL_OK)
        say("%s", coll_error_message());
    communicator_share(members, &status, sizeof status);
    return status == COLL_OK;
}

double communicator_clock(const communicator *members)
{
    static double start;
    if (start == 0)
        start = seconds_now();
    return communicator_most(members, seconds_now() - start);
}

phrase communicator_text(const communicator *members)
{
    const layout *team = team_layout(members->team);
    phrase text;
    snprintf(text.text, sizeof text.text, "%d rank%s on %d node%s%s", team->size,
             team->size == 1 ? "" : "s", team->nodes.count, team->nodes.count == 1 ? "" : "s",
             team->crowded ? ", crowded" : "");
    return text;
}
