#include "runtime/profile/recording/lateness.h"

/* If no call makes all ranks wait for each other, the time outside collectives is counted over the
 * last RECENT_CALLS to twice as many calls. */
enum { RECENT_CALLS = 32 };

static struct {
    nanoseconds *blame;
    size_t blame_bytes;
    late_tally tally;
} late;

bool call_waits_for_all(collective kind)
{
    return !collective_has_any(kind, FROM_ROOT | TO_ROOT | SCANS_RANKS | IRREGULAR);
}

nanoseconds lateness_outside(coll_team *team, call_kind kind, nanoseconds now)
{
    nanoseconds *marks = team->profile.outside_marks,
                outside = now - ledger.opened_at - ledger.inside - ledger.in_collective_io,
                lately = outside - marks[0];
    bool aligns_ranks = kind.form == BLOCKING && call_waits_for_all(kind.collective);
    if (aligns_ranks || team->profile.calls % RECENT_CALLS == RECENT_CALLS - 1) {
        marks[0] = aligns_ranks ? outside : marks[1];
        marks[1] = outside;
    }
    return lately;
}

/* Whether this rank was blocked until `other` arrived. An eighth of the blocked time is allowed as
 * slack, for the error of the nodes' clocks. */
static bool has_awaited(const blocked_time *blocked, const arrival *other)
{
    return other->time > blocked->from &&
           other->time <= blocked->until + (blocked->until - blocked->from) / 8;
}

void lateness_account(ledger_row *row, const arrival *own, const blocked_time *blocked,
                      const call_arrivals *all)
{
    call_kind kind = row->key.kind;
    if (is_inside_file_call(kind))
        return;
    bool waits_for_all = call_waits_for_all(kind.collective);
    row->totals.compared_calls++;
    if (waits_for_all && kind.form == BLOCKING) {
        late.tally.compared++;
        late.tally.last += all->last.job_rank == own->job_rank;
    }
    const arrival *awaited = waits_for_all || has_awaited(blocked, &all->last) ? &all->last
                             : has_awaited(blocked, &all->root)                ? &all->root
                                                                               : NULL;
    if (!awaited || awaited->time <= blocked->from)
        return;
    nanoseconds waited = earlier(awaited->time - blocked->from, blocked->total),
                sharers = later(1, blocked->total / later(blocked->own_part, 1));
    row->totals.waiting += waited / sharers;
    late.blame[awaited->job_rank] +=
        later(0, earlier(waited, awaited->outside - own->outside)) / sharers;
}

late_tally lateness_tally(void)
{
    return late.tally;
}

const nanoseconds *lateness_blame(void)
{
    return late.blame;
}

bool lateness_open(int job_size)
{
    late.blame_bytes = (size_t)job_size * sizeof *late.blame;
    late.tally = (late_tally){0};
    return (late.blame = pages_take(late.blame_bytes));
}

void lateness_close(void)
{
    pages_give_back(late.blame, late.blame_bytes);
    late.blame = NULL;
}
