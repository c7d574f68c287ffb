#include "runtime/measuring/kinds.h"

#include <stdlib.h>

size_t mean_block(const operation *wanted, int ranks)
{
    return divide_up(operation_side_bytes(wanted, wanted->collective == ALLGATHERV, ranks),
                     (size_t)ranks);
}

measured_calls *measured_calls_add(coll_team *team, kind_of_call kind)
{
    measured_calls ***table = &team->measuring.kinds;
    if (!*table && !(*table = calloc(1 << KIND_BUCKET_BITS, sizeof(measured_calls *))))
        return NULL;
    measured_calls *added = calloc(1, sizeof *added), **bucket = kind_bucket(team, kind);
    if (added) {
        added->kind = kind;
        added->next = *bucket;
        *bucket = added;
    }
    return added;
}

finding_scope scope_of_kind(const coll_team *team, const operation *wanted, kind_of_call kind)
{
    const layout *ranks = team->transport.layout;
    collective which = wanted->collective;
    uint64_t most = which == BARRIER || collective_hides_sizes(which)
                        ? 0
                        : UINT64_C(1) << (kind >> KIND_LENGTH_SHIFT);
    return (finding_scope){most <= 1 || is_short_bcast(which, most) ? 0 : most / 2 + 1,
                           most,
                           which,
                           (uint32_t)team->size,
                           (uint32_t)ranks->nodes.count,
                           (uint32_t)ranks->nodes.largest,
                           ranks->crowded};
}
