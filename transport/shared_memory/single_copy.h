/* Copying straight between the memory of two processes on a node. */
#ifndef TRANSPORT_SHARED_MEMORY_SINGLE_COPY_H
#define TRANSPORT_SHARED_MEMORY_SINGLE_COPY_H

#include "transport/shared_memory/frames.h"

/* Lets the node's other ranks copy from and to this process where Yama's ptrace_scope is 1. Call it
 * before any of them tries. */
void single_copies_permit(void);

/* These return false, with errno set, if the system refuses. */
bool single_copy_read(int pid, void *to, const void *from, size_t bytes);
bool single_copy_write(int pid, void *to, const void *from, size_t bytes);

/* A rank whose call fails hands its buffers back while others still know their addresses. So each
 * copy lies between these two, which return false once that has happened to the rank. */
bool single_copy_begin(const node_team *team, int local_rank);
bool single_copy_end(const node_team *team, int local_rank);
/* Refuses all further copies on the team, and waits for those under way. */
void single_copies_forbid(const node_team *team);

#endif
