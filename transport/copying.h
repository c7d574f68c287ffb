/* Copying long stretches, through the caches or past them.
 *
 * Ranks that share a cache pass data on fastest through it. Between ranks that do not, a writer
 * must first win each line back from the last reader, and the way through memory is about twice as
 * fast. A virtual machine hides which of the two holds, and may change it at any time; so a writer
 * times its copies. Both ways give the same bytes, so no other rank needs to know. */
#ifndef TRANSPORT_COPYING_H
#define TRANSPORT_COPYING_H

#include "support/basics.h"

/* From this size on, glibc's memcpy uses the processor's string instruction. */
#define WORTH_OWN_LOOP (2 * KIB)
/* Below this size, timing a copy or fencing its stores costs more than it can gain. */
#define WORTH_STREAMING (8 * KIB)

/* What copies into slots have cost lately, in seconds a byte. Starts zeroed. */
typedef struct slot_writer {
    float cached, streamed;
    unsigned copies;
} slot_writer;

/* AMD's string instruction is ten times slower where the destination lies just past the source
 * within their pages, as a block from malloc does against a slot. So this is a loop of vectors. */
void copy_cached(void *to, const void *from, size_t bytes);
/* The stores are in order with later ones when it returns. */
void copy_streaming(void *to, const void *from, size_t bytes);
/* Whichever way has been faster. */
void copy_into_slot(slot_writer *writer, void *to, const void *from, size_t bytes);

#endif
