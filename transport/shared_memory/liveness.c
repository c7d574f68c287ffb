#include "transport/shared_memory/liveness.h"

#include <fcntl.h>

static struct flock byte_of(int local_rank)
{
    return (struct flock){
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = local_rank, .l_len = 1};
}

void liveness_show(const pool *shared)
{
    struct flock own = byte_of(shared->local_rank);
    pool_front(shared, shared->local_rank)->holds_lock = fcntl(shared->file, F_SETLK, &own) == 0;
}

bool liveness_has_ended(const pool *shared, int local_rank)
{
    struct flock theirs = byte_of(local_rank);
    return local_rank != shared->local_rank && pool_front(shared, local_rank)->holds_lock &&
           fcntl(shared->file, F_GETLK, &theirs) == 0 && theirs.l_type == F_UNLCK;
}

/* `first_dead` counts from 1, since the pool starts zeroed. */
void liveness_report(const pool *shared, int job_rank)
{
    int none = 0;
    atomic_compare_exchange_strong(&pool_front(shared, 0)->first_dead, &none, job_rank + 1);
    pool_front(shared, 0)->deaths++;
}

int liveness_reports(const pool *shared, int *first)
{
    int count = pool_front(shared, 0)->deaths;
    *first = pool_front(shared, 0)->first_dead - 1;
    return count;
}
