/* The size classes of slots, and each team's budget for them. leases.c reuses the slots of each
 * class in a cycle of their own, so that short calls touch little memory. */
#ifndef TRANSPORT_SHARED_MEMORY_SLOT_CLASSES_H
#define TRANSPORT_SHARED_MEMORY_SLOT_CLASSES_H

#include "transport/shared_memory/allocator.h"

enum { SHORT_SLOTS, MEDIUM_SLOTS, LONG_SLOTS, SLOT_CLASSES };
enum { LONGEST_MEDIUM_SLOT_BITS = 17 };

/* A budget limits how far a writer may run ahead of its readers, in bytes of one class. It starts
 * at FIRST_BUDGET or FEWEST_SLOTS slots, whichever is more, and doubles whenever the team would
 * have to wait for a slot. It never exceeds slot_budgets. */
enum { FIRST_BUDGET = 64 * KIB, FEWEST_SLOTS = 4 };
static const size_t slot_budgets[SLOT_CLASSES] = {32 * KIB, 512 * KIB, 2 * MIB};

static inline int slot_bits(size_t bytes)
{
    return bytes >> SMALLEST_SLOT_BITS == 0 ? SMALLEST_SLOT_BITS : 64 - __builtin_clzll(bytes - 1);
}

static inline int slot_class_of(int bits)
{
    return bits == SMALLEST_SLOT_BITS         ? SHORT_SLOTS
           : bits <= LONGEST_MEDIUM_SLOT_BITS ? MEDIUM_SLOTS
                                              : LONG_SLOTS;
}

#endif
