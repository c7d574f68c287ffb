/* Three ways to copy a long range of bytes, for the executor and the inbox shim. To write a slot
 * with ordinary stores, a core must first take each cache line back from its last reader. The
 * string instruction may skip that step, and streaming stores bypass the caches. Which is fastest
 * depends on the processor, and on whether the ranks share a cache, so a configuration names its
 * way and measuring tries each. The ranges must not overlap. Except on x86-64, all three call
 * memcpy. */
#ifndef TRANSPORT_SHARED_MEMORY_COPYING_H
#define TRANSPORT_SHARED_MEMORY_COPYING_H

#include "support/basics.h"

/* From this size on, glibc's memcpy uses the processor's string instruction. */
#define WORTH_OWN_LOOP (2 * KIB)
/* Below this size, a streaming copy to private memory loses more by its fence than it gains. */
#define WORTH_STREAMING (8 * KIB)

/* Copies with the processor's string instruction, rep movsb. */
void copy_by_string(void *to, const void *from, size_t bytes);
/* Copies with a loop of ordinary vector loads and stores. */
void copy_cached(void *to, const void *from, size_t bytes);
/* Copies with non-temporal stores, and ends with a fence that orders them before later stores. */
void copy_streaming(void *to, const void *from, size_t bytes);
#endif
