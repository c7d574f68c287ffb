/* Copying long stretches, through the caches or past them.
 *
 * To write a slot with ordinary stores, a core must first win each line back from its last reader.
 * The string instruction may skip that, and streaming stores go by way of memory. Which is fastest
 * depends on the processor, on where the source lies, and on whether the ranks share a cache, which
 * a virtual machine may change at any time. So a writer times its copies. All ways give the same
 * bytes, so no other rank needs to know. */
#ifndef TRANSPORT_SHARED_MEMORY_COPYING_H
#define TRANSPORT_SHARED_MEMORY_COPYING_H

#include "support/basics.h"

/* From this size on, glibc's memcpy uses the processor's string instruction. */
#define WORTH_OWN_LOOP (2 * KIB)
/* Below this size, fencing its stores costs a copy to private memory more than it can gain. */
#define WORTH_STREAMING (8 * KIB)

typedef enum copy_way { BY_STRING, BY_VECTORS, BY_STREAMING, COPY_WAYS } copy_way;

/* What copies into slots have cost lately, in seconds a byte. Starts zeroed. */
typedef struct slot_writer {
    float costs[COPY_WAYS];
    copy_way best;
    uint64_t copies;
    unsigned tries, until_try; /* of ways other than the best */
} slot_writer;

/* A loop of vectors. */
void copy_cached(void *to, const void *from, size_t bytes);
/* The stores are in order with later ones when it returns. */
void copy_streaming(void *to, const void *from, size_t bytes);
/* Whichever way has been fastest. */
void copy_into_slot(slot_writer *writer, void *to, const void *from, size_t bytes);

#endif
