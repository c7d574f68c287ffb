/* Copying straight between the memory of two processes on a node. */
#ifndef TRANSPORT_SINGLE_COPY_H
#define TRANSPORT_SINGLE_COPY_H

#include "support/basics.h"

/* These return false, with errno set, if the system refuses. */
bool single_copy_read(int pid, void *to, const void *from, size_t bytes);
bool single_copy_write(int pid, void *to, const void *from, size_t bytes);

#endif
