/* The exchanges over the bootstrap by which all ranks go on together, or stop with the same reason.
 * The files of this folder use them at a job's start and end, on one thread. Every agree_* function
 * is collective. Each rank passes its status so far, and all get the failure of the lowest rank
 * that has one, with its message.
 *
 * The node's "keeper" receives the ranks' data into the directory
 * (transport/shared_memory/directory.h), where the node's other ranks read it. A rank that runs out
 * of memory in an exchange "deserts" (see job_desert in state.h). */
#ifndef RUNTIME_JOB_AGREEMENT_H
#define RUNTIME_JOB_AGREEMENT_H

#include "runtime/job/state.h"

/* Allocates `bytes` for each rank of the job, to be freed with passing_array_free. If out of
 * memory, this rank deserts, and the result is NULL. */
void *room_for_each_rank(job *self, size_t bytes);

coll_status agree_on_status(job *self, coll_status mine);
/* Like agree_on_status, and also gives all ranks the largest of their values. */
coll_status agree_on_most(job *self, coll_status mine, uint32_t *value);

/* Gathers each rank's `part` into the directory, and points *all at the array. Unless `lasts` is
 * set, the array is freed once the job has started. */
coll_status agree_on_parts(job *self, coll_status mine, const void *part, size_t bytes, bool lasts,
                           const void **all);
/* Like agree_on_parts, for parts of different lengths. They are padded, and lie *each bytes
 * apart. */
coll_status agree_on_padded(job *self, coll_status mine, const void *part, size_t bytes, bool lasts,
                            const char **all, size_t *each);
/* Gives a UCX shim the addresses of all ranks. */
coll_status agree_on_addresses(job *self, coll_status mine, shim *opened);

/* Has the node's keeper fill a directory entry by calling `write`, while the ranks that share the
 * directory wait. Nothing is sent between nodes. `write` returns false if out of memory; the rank
 * then deserts, and the result is NULL. */
void *work_out_once_a_node(job *self, size_t bytes, bool lasts,
                           bool (*write)(job *self, void *memory, void *context), void *context);

#endif
