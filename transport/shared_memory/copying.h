/* Copying long stretches, through the caches or past them.
 *
 * To write a slot with ordinary stores, a core must first win each line back from its last reader.
 * The string instruction may skip that, and streaming stores go by way of memory. Which is fastest
 * depends on the processor, and on whether the ranks share a cache. So a plan names its way, and
 * measuring tries each. */
#ifndef TRANSPORT_SHARED_MEMORY_COPYING_H
#define TRANSPORT_SHARED_MEMORY_COPYING_H

#include "support/basics.h"

/* From this size on, glibc's memcpy uses the processor's string instruction. */
#define WORTH_OWN_LOOP (2 * KIB)
/* Below this size, fencing its stores costs a copy to private memory more than it can gain. */
#define WORTH_STREAMING (8 * KIB)

/* The processor's string instruction. */
void copy_by_string(void *to, const void *from, size_t bytes);
/* A loop of vectors. */
void copy_cached(void *to, const void *from, size_t bytes);
/* The stores are in order with later ones when it returns. */
void copy_streaming(void *to, const void *from, size_t bytes);
#endif
