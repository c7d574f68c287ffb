/* Bounds on a set of request handles, by their low 32 bits: a quick filter in front of a table
 * lookup. A program may pass a long list of other requests in each call, and most of those lie
 * outside the bounds. directory.c and the profile each keep a range. Any thread may read one, but
 * only one at a time may change it. */
#ifndef MPI_REQUESTS_HANDLE_RANGE_H
#define MPI_REQUESTS_HANDLE_RANGE_H

#include "mpi/host/library.h"

#include <stdatomic.h>

typedef struct handle_range {
    atomic_uint lowest, highest;
} handle_range;

#define NO_HANDLES                                                                                 \
    {                                                                                              \
        UINT32_MAX, 0                                                                              \
    }

void handle_range_add(handle_range *range, MPI_Request handle);
void handle_range_clear(handle_range *range);
/* The index of the first request from `start` on that lies within the range, or else `count`. */
int handle_range_find(const handle_range *range, int count, const MPI_Request *requests, int start);

static inline bool handle_range_is_empty(const handle_range *range)
{
    return range->lowest > range->highest;
}
/* Counts the MPI_REQUEST_NULL entries at the start of a list. It counts whole blocks of 32, so it
 * may miss some. */
int null_handles_in_front(int count, const MPI_Request *requests);

#endif
