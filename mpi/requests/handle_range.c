#include "mpi/requests/handle_range.h"

#include "support/basics.h"

enum { BLOCK = 32 };

static uint32_t low_bits(MPI_Request handle)
{
    return (uint32_t)(uintptr_t)handle;
}

void handle_range_add(handle_range *range, MPI_Request handle)
{
    range->lowest = (uint32_t)smaller(range->lowest, low_bits(handle));
    range->highest = (uint32_t)larger(range->highest, low_bits(handle));
}

void handle_range_clear(handle_range *range)
{
    range->lowest = UINT32_MAX;
    range->highest = 0;
}

int handle_range_find(const handle_range *range, int count, const MPI_Request *requests, int start)
{
    uint32_t first = range->lowest, last = range->highest, span = last - first;
    for (int at = start; first <= last && at < count;) {
        /* A whole block is tested without a branch, so that the compiler uses vector instructions.
         */
        unsigned candidates = at % BLOCK || count - at < BLOCK;
        if (!candidates)
            for (int i = 0; i < BLOCK; i++)
                candidates |= low_bits(requests[at + i]) - first <= span;
        int end = fewer(count, (at / BLOCK + 1) * BLOCK);
        for (; candidates && at < end; at++)
            if (low_bits(requests[at]) - first <= span)
                return at;
        at = end;
    }
    return count;
}

int null_handles_in_front(int count, const MPI_Request *requests)
{
    int gone = 0;
    for (uintptr_t others = 0; count - gone > BLOCK; gone += BLOCK) {
        for (int i = 0; i < BLOCK; i++)
            others |= (uintptr_t)requests[gone + i] ^ (uintptr_t)MPI_REQUEST_NULL;
        if (others)
            break;
    }
    return gone;
}
