/* An *inbox* is a ring of fixed-size *letters* in a rank's share of the pool. Any rank of the node
 * may write to it, without a lock, and only the owner reads it, on one thread at a time. A writer
 * claims a position by raising the count of claimed letters, fills the letter, and publishes it by
 * storing its number. inbox_shim.c builds messages on this. */
#ifndef TRANSPORT_SHARED_MEMORY_INBOX_H
#define TRANSPORT_SHARED_MEMORY_INBOX_H

#include "transport/shared_memory/pool.h"

enum { INBOX_LETTERS = 32, LETTER_BYTES = 8192 };

typedef struct letter {
    _Atomic uint32_t number; /* the letter's position plus 1, once it is published */
    uint32_t kind;
    int source;
    uint32_t data_bytes;
    /* inbox_shim.c defines the meaning of all fields but `number`. */
    uint64_t tag, bytes;
    void *of_sender, *of_receiver;
    char data[LETTER_BYTES - 48];
} letter;

_Static_assert(sizeof(letter) * INBOX_LETTERS == POOL_INBOX_BYTES, "the pool's size");

static inline letter *letter_at(const pool *shared, int owner, uint32_t position)
{
    return (letter *)pool_address(shared, pool_inbox(shared, owner).start) +
           position % INBOX_LETTERS;
}

/* Returns a letter to fill, or NULL if the inbox is full. *read is the caller's cached count of the
 * letters that the owner has read. *number gets the value for letter_publish. */
static inline letter *inbox_claim(const pool *shared, int owner, uint32_t *read, uint32_t *number)
{
    share_front *front = pool_front(shared, owner);
    uint32_t position = atomic_load_explicit(&front->letters_claimed, memory_order_relaxed);
    do {
        if (position - *read >= INBOX_LETTERS)
            *read = atomic_load_explicit(&front->letters_read, memory_order_acquire);
        /* The comparison is signed because the owner may have read past a stale `position`. The
         * exchange below then fails, and reloads it. */
        if ((int32_t)(position - *read) >= INBOX_LETTERS)
            return NULL;
    } while (!atomic_compare_exchange_weak_explicit(&front->letters_claimed, &position,
                                                    position + 1, memory_order_relaxed,
                                                    memory_order_relaxed));
    *number = position + 1;
    return letter_at(shared, owner, position);
}

static inline void letter_publish(letter *filled, uint32_t number)
{
    atomic_store_explicit(&filled->number, number, memory_order_release);
}

/* Returns this rank's oldest letter, or NULL. The letter is valid until inbox_drop_oldest. */
static inline const letter *inbox_oldest(const pool *shared)
{
    const share_front *front = pool_front(shared, shared->local_rank);
    uint32_t position = atomic_load_explicit(&front->letters_read, memory_order_relaxed);
    /* An inbox that nobody has written to is not reserved yet, so do not touch it. */
    if (!position && !atomic_load_explicit(&front->letters_claimed, memory_order_relaxed))
        return NULL;
    const letter *next = letter_at(shared, shared->local_rank, position);
    return atomic_load_explicit(&next->number, memory_order_acquire) == position + 1 ? next : NULL;
}

static inline void inbox_drop_oldest(const pool *shared)
{
    _Atomic uint32_t *read = &pool_front(shared, shared->local_rank)->letters_read;
    atomic_store_explicit(read, atomic_load_explicit(read, memory_order_relaxed) + 1,
                          memory_order_release);
}

#endif
