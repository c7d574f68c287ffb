/* A *single copy* moves data straight between the private memory of two processes on a node, by
 * Linux's cross-memory attach (process_vm_readv and process_vm_writev). The executor and the inbox
 * shim use it for long blocks. The system may forbid it, so the job tests it at its start. */
#ifndef TRANSPORT_SHARED_MEMORY_SINGLE_COPY_H
#define TRANSPORT_SHARED_MEMORY_SINGLE_COPY_H

#include "transport/shared_memory/frames.h"

/* Lets the node's other ranks copy from and to this process where Yama's ptrace_scope is 1. Call it
 * before any of them tries. */
void single_copies_permit(void);

/* single_copy_read and single_copy_write return false, with errno set, if the system refuses. */
bool single_copy_read(int pid, void *to, const void *from, size_t bytes);
bool single_copy_write(int pid, void *to, const void *from, size_t bytes);

/* A rank whose call fails returns its buffers to the program while peers still know their
 * addresses. So bracket each copy from or to `local_rank` with single_copy_begin and
 * single_copy_end. Both return false if that rank's call has failed. */
bool single_copy_begin(const node_team *team, int local_rank);
bool single_copy_end(const node_team *team, int local_rank);
/* For a rank whose call has failed: refuses all further copies of its memory on this team, and
 * waits for those under way. */
void single_copies_forbid(const node_team *team);

#endif
