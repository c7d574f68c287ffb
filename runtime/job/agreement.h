/* The trades at a job's start and end, by which all ranks go on together or stop with the same
 * reason. Each rank gives the status that it has so far, and all get the failure of the lowest rank
 * that has one, with its message. */
#ifndef RUNTIME_JOB_AGREEMENT_H
#define RUNTIME_JOB_AGREEMENT_H

#include "runtime/job/state.h"

/* For passing_array_free. Without memory this rank has deserted, and the result is NULL. */
void *room_for_each_rank(job *self, size_t bytes);

coll_status agree_on_status(job *self, coll_status mine);
/* Also gives all ranks the largest of their values. */
coll_status agree_on_most(job *self, coll_status mine, uint32_t *value);

/* The parts of all ranks, in the directory. Unless they last, they go when the job has started. */
coll_status agree_on_parts(job *self, coll_status mine, const void *part, size_t bytes, bool lasts,
                           const void **all);
/* The same for parts of different lengths, which lie *each bytes apart. */
coll_status agree_on_padded(job *self, coll_status mine, const void *part, size_t bytes, bool lasts,
                            const char **all, size_t *each);
/* Gives a UCX shim the addresses of all ranks. */
coll_status agree_on_addresses(job *self, coll_status mine, shim *opened);

/* Not a trade: has the node's keeper work something out for all who share its directory. `write`
 * returns false without memory. Then this rank has deserted, and the result is NULL. */
void *work_out_once_a_node(job *self, size_t bytes, bool lasts,
                           bool (*write)(job *self, void *memory, void *context), void *context);

#endif
