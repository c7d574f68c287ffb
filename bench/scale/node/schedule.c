#include "schedule.h"

#include <math.h>

static bool goes_first(const schedule *ranks, int a, int b)
{
    return ranks->clocks[a] < ranks->clocks[b] || (ranks->clocks[a] == ranks->clocks[b] && a < b);
}

void schedule_wake(schedule *ranks, int rank, double time)
{
    if (ranks->ready[rank])
        return;
    ranks->ready[rank] = true;
    ranks->clocks[rank] = fmax(ranks->clocks[rank], time);
    int at = ranks->count++;
    for (; at > 0 && goes_first(ranks, rank, ranks->heap[(at - 1) / 2]); at = (at - 1) / 2)
        ranks->heap[at] = ranks->heap[(at - 1) / 2];
    ranks->heap[at] = rank;
}

int schedule_next(schedule *ranks)
{
    int next = ranks->heap[0], moved = ranks->heap[--ranks->count], at = 0;
    for (int child; (child = 2 * at + 1) < ranks->count; at = child) {
        child += child + 1 < ranks->count &&
                 goes_first(ranks, ranks->heap[child + 1], ranks->heap[child]);
        if (!goes_first(ranks, ranks->heap[child], moved))
            break;
        ranks->heap[at] = ranks->heap[child];
    }
    ranks->heap[at] = moved;
    ranks->ready[next] = false;
    return next;
}
