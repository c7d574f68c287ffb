/* Slots of like size go round together, so that short calls stay in little memory. */
#ifndef TRANSPORT_SHARED_MEMORY_SLOT_CLASSES_H
#define TRANSPORT_SHARED_MEMORY_SLOT_CLASSES_H

#include "transport/shared_memory/allocator.h"

enum { SHORT_SLOTS, MEDIUM_SLOTS, LONG_SLOTS, SLOT_CLASSES };
enum { LONGEST_MEDIUM_SLOT_BITS = 17 };

/* How far a writer may run ahead of its readers, in bytes of each class. A team starts with few
 * slots, and doubles them whenever it has had to wait for one. */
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
