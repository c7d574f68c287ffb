#include "transport/shared_memory/leases.h"

#include "transport/shared_memory/shortage.h"
#include "transport/shared_memory/spill.h"
#include "transport/shared_memory/team_memory.h"

#include <sched.h>
#include <stdlib.h>

#define LONGEST_SLOT MIB

/* A spin lock is enough: it is usually held for a few dozen instructions, and is seldom
 * contended. */
static ALWAYS_INLINE bool try_lock(memory_manager *own)
{
    return !atomic_exchange_explicit(&own->locked, true, memory_order_acquire);
}

static void lock(memory_manager *own)
{
    while (!try_lock(own))
        sched_yield();
}

static void unlock(memory_manager *own)
{
    atomic_store_explicit(&own->locked, false, memory_order_release);
}

bool memory_manager_open(memory_manager *own, pool *shared)
{
    *own = (memory_manager){.closed_end = &own->oldest_closed};
    return allocator_open(&own->memory, shared);
}

void memory_manager_close(memory_manager *own)
{
    if (own->hand)
        own->hand->previous->next = NULL;
    /* Only private memory is freed. The shared memory stays as it is, for ranks that have yet to
     * read it. */
    for (team_memory *holder; (holder = own->hand);) {
        own->hand = holder->next;
        for (lease_queue *queue = holder->queues; queue < holder->queues + SLOT_CLASSES; queue++)
            while (queue->oldest)
                free(lease_unlink(queue, &queue->oldest));
        holder->memory_manager = NULL;
        if (holder->closed)
            free(holder);
    }
    for (team_memory *holder; (holder = own->spare); free(holder))
        own->spare = holder->next;
    allocator_close(&own->memory);
}

size_t memory_manager_slot_limit(const pool *shared)
{
    return shared->memory ? smaller(LONGEST_SLOT, shared->arena_bytes / 2) : 0;
}

static void move_in(team_memory *holder, memory_manager *own, int count)
{
    pool *shared = own->memory.pool;
    team_header *mine = (team_header *)pool_address(shared, holder->header);
    holder->team = (node_team){.pool = shared,
                               .mine = mine,
                               .own_futex = &pool_front(shared, shared->local_rank)->futex,
                               .count = count,
                               .headers = holder->headers};
    holder->memory_manager = own;
    for (int i = 0; i < SLOT_CLASSES; i++)
        holder->queues[i].end = &holder->queues[i].oldest;
    for (int ring = 0; ring < RINGS; ring++) {
        atomic_store_explicit(&mine->left[ring], 0, memory_order_relaxed);
        atomic_store_explicit(&mine->entered[ring], 0, memory_order_relaxed);
    }
    atomic_store_explicit(&mine->spilled_until, 0, memory_order_relaxed);
    atomic_store_explicit(&mine->spill, NO_HANDLE, memory_order_relaxed);
    /* Allocate the first page now. If that happened on first use, readers would fetch the list of
     * pages twice. */
    atomic_store_explicit(&mine->pages[0], allocator_take_page(&own->memory), memory_order_relaxed);
    for (int page = 1; page < TEAM_PAGES; page++)
        atomic_store_explicit(&mine->pages[page], NO_HANDLE, memory_order_relaxed);
    atomic_store_explicit(&mine->copying, false, memory_order_relaxed);
    atomic_store_explicit(&mine->failed, false, memory_order_relaxed);
    mine->owner = shared->local_rank;
    uint64_t closings = atomic_load_explicit(&mine->closings, memory_order_relaxed);
    /* Start a new generation. This is an exchange and not a store, so that a member of the header's
     * previous team that reads the new value is still ordered after the other members' closing. */
    atomic_exchange_explicit(&mine->closings, ((closings >> 32) + 1) << 32, memory_order_relaxed);

    /* Insert the team behind the clock hand, so that its memory is reclaimed last. */
    holder->next = own->hand ? own->hand : holder;
    holder->previous = own->hand ? own->hand->previous : holder;
    holder->next->previous = holder->previous->next = holder;
    own->hand = holder->next;
}

node_team *node_team_create(memory_manager *own, int count, pool_handle *header)
{
    *header = NO_HANDLE;
    lock(own);
    reclaim_closed_teams(own);
    team_memory *holder = team_memory_allocate(own, count);
    if (holder && (*header = holder->header = find_header(own)) != NO_HANDLE)
        move_in(holder, own, count);
    unlock(own);
    if (*header != NO_HANDLE)
        return &holder->team;
    free(holder);
    return NULL;
}

/* Reclaims closed teams that hold slots, so that the new team gets those slots while they are still
 * in the caches. Closed teams without slots can wait for the next node_team_create: creations come
 * in batches, which overlap their cache misses. */
void node_team_begin(node_team *team, int count)
{
    memory_manager *own = ((team_memory *)team)->memory_manager;
    lock(own);
    team->count = count;
    if (own->closed_with_slots)
        reclaim_closed_teams(own);
    unlock(own);
}

void node_team_set_member(node_team *team, int local_rank, pool_handle header)
{
    team->headers[local_rank] = (team_header *)pool_address(team->pool, header);
    __builtin_prefetch(team->headers[local_rank]->pages);
}

void node_team_close(node_team *team, bool broken)
{
    team_memory *holder = (team_memory *)team;
    memory_manager *own = holder->memory_manager;
    if (!own) {
        free(holder);
        return;
    }
    lock(own);
    holder->closed = true;
    if (!broken && !team->headers[0]) {
        team_memory_free(holder);
    } else if (!broken) {
        /* Once all members have closed the team, their headers may be reused for other teams. It is
         * harmless if team_memory_look_back still reads them, since no frame of this team has a
         * reader by then. */
        holder->all_closed =
            atomic_fetch_add_explicit(&team->headers[0]->closings, 1, memory_order_release) >>
                32 << 32 |
            (uint64_t)team->count;
        for (int i = 0; i < SLOT_CLASSES; i++)
            holder->closed_with_slots |= holder->queues[i].count > 0;
        own->closed_with_slots += holder->closed_with_slots;
        *own->closed_end = holder;
        own->closed_end = &holder->next_closed;
    }
    unlock(own);
}

static ALWAYS_INLINE size_t budget_of(const lease_queue *queue, int bits)
{
    return smaller(slot_budgets[slot_class_of(bits)],
                   larger(queue->budget, larger(FIRST_BUDGET, (size_t)FEWEST_SLOTS << bits)));
}

/* Whether the frame should reuse the oldest slot of its class, and not take a new one: the class is
 * at its budget, or that slot was last used a full ring ago. In the second case a slot stays with
 * the same cell, so that a reader can look it up ahead of the signal. */
static ALWAYS_INLINE bool is_due_for_reuse(const team_memory *holder, const frame *wanted, int bits)
{
    const lease_queue *queue = &holder->queues[slot_class_of(bits)];
    const lease *oldest = queue->oldest;
    return oldest && (queue->bytes + ((size_t)1 << bits) > budget_of(queue, bits) ||
                      queue->count >= SHORT_RING_CELLS ||
                      (oldest->ring == wanted->ring && oldest->bits == bits &&
                       oldest->position + SHORT_RING_CELLS <= wanted->position));
}

static bool comes_before(const lease *held, const frame *wanted, uint64_t call)
{
    return held->call < call || (held->call == call && held->position < wanted->position);
}

/* Whether the lease is worth waiting for: only slow readers, or an earlier pass of this call, keep
 * it from ending. */
static bool is_soon_over(const team_memory *holder, const lease *held, const frame *wanted,
                         uint64_t call)
{
    return comes_before(held, wanted, call) &&
           (held->call == call || held->position < holder->team.rings[held->ring].left);
}

/* Finds a finished lease of the right size to reuse, and frees finished ones of other sizes while
 * the team is at its budget. If the leases are still in use but will soon be over, it doubles the
 * budget, and the frame waits if that is not enough. */
static opening make_room(team_memory *holder, const frame *wanted, uint64_t call, int bits,
                         lease **reused)
{
    lease_queue *queue = &holder->queues[slot_class_of(bits)];
    unsigned rings_seen = 0;
    bool worth_waiting = false;
    int in_use = 0;
    for (lease **link = &queue->oldest;
         *link && in_use < SHORT_RING_CELLS && is_due_for_reuse(holder, wanted, bits);) {
        lease *held = *link;
        if (!lease_is_over(holder, held) && !(rings_seen >> held->ring & 1)) {
            team_memory_look_back(holder, held->ring);
            rings_seen |= 1U << held->ring;
        }
        if (!lease_is_over(holder, held)) {
            worth_waiting |= is_soon_over(holder, held, wanted, call);
            link = &held->next;
            in_use++;
        } else if (lease_unlink(queue, link)->bits == bits) {
            *reused = held;
            return FRAME_IS_OPEN;
        } else {
            lease_free(holder->memory_manager, held);
        }
    }
    if (worth_waiting)
        queue->budget = 2 * budget_of(queue, bits);
    return worth_waiting && is_due_for_reuse(holder, wanted, bits) ? FRAME_MUST_WAIT
                                                                   : FRAME_IS_OPEN;
}

static bool holds_earlier_lease(const team_memory *holder, const frame *wanted, uint64_t call)
{
    for (int i = 0; i < SLOT_CLASSES; i++)
        for (const lease *held = holder->queues[i].oldest; held; held = held->next)
            if (comes_before(held, wanted, call))
                return true;
    return false;
}

static opening take_new_slot(team_memory *holder, const frame *wanted, uint64_t call, int bits,
                             lease **taken)
{
    memory_manager *own = holder->memory_manager;
    pool_handle slot = find_slot(holder, wanted, bits, holds_earlier_lease(holder, wanted, call));
    if (slot == NO_HANDLE)
        return FRAME_MUST_WAIT;
    if (!(*taken = malloc(sizeof **taken))) {
        allocator_return_slot(&own->memory, slot, bits);
        return FRAME_HAS_NO_MEMORY;
    }
    **taken = (lease){
        .memory = pool_address(holder->team.pool, slot), .slot = slot, .bits = (uint8_t)bits};
    return FRAME_IS_OPEN;
}

/* Assigns a lease that is in no queue to the frame, and appends it to the queue. */
static ALWAYS_INLINE void grant(lease_queue *queue, lease *held, frame *wanted, uint64_t call)
{
    held->next = NULL;
    held->position = wanted->position;
    held->ring = (uint8_t)wanted->ring;
    held->call = call;
    *queue->end = held;
    queue->end = &held->next;
    wanted->slot_handle = held->slot;
    wanted->slot = held->memory;
}

static opening lease_slot(team_memory *holder, frame *wanted, int bits, uint64_t call,
                          bool is_over_budget)
{
    lease_queue *queue = &holder->queues[slot_class_of(bits)];
    lease *held = NULL;
    opening outcome = is_over_budget ? FRAME_IS_OPEN : make_room(holder, wanted, call, bits, &held);
    if (outcome == FRAME_IS_OPEN && !held)
        outcome = take_new_slot(holder, wanted, call, bits, &held);
    if (outcome == FRAME_IS_OPEN) {
        grant(queue, held, wanted, call);
        queue->bytes += (size_t)1 << bits;
        queue->count++;
    }
    return outcome;
}

/* The fast path for a loop of similar calls: if the oldest slot is free and has the right size,
 * reuse it and move it to the end of the queue. */
static ALWAYS_INLINE bool renew_oldest_lease(team_memory *holder, frame *wanted, int bits,
                                             uint64_t call)
{
    lease_queue *queue = &holder->queues[slot_class_of(bits)];
    lease *held = queue->oldest;
    if (!is_due_for_reuse(holder, wanted, bits) || held->bits != bits || !held->next ||
        !lease_is_over(holder, held))
        return false;
    queue->oldest = held->next;
    grant(queue, held, wanted, call);
    if (bits == SMALLEST_SLOT_BITS)
        wanted->likely_next_slot = queue->oldest->memory;
    return true;
}

static bool take_cell(team_memory *holder, frame *wanted, const rank_set *readers)
{
    if (!cell_is_free(holder, wanted) && !spill_goes_on(holder, wanted))
        team_memory_look_back(holder, wanted->ring);
    bool spills = !cell_is_free(holder, wanted);
    if (spills && !(wanted->cell = spill_take_cell(holder, wanted)))
        return false;
    note_use(holder, wanted, readers);
    if (spills)
        return true;
    _Atomic pool_handle *entry = &holder->team.mine->pages[wanted->page];
    if (atomic_load_explicit(entry, memory_order_relaxed) == NO_HANDLE)
        atomic_store_explicit(entry, find_page(holder, wanted), memory_order_relaxed);
    wanted->cell = cell_in(&holder->team, holder->team.mine, wanted);
    return wanted->cell;
}

static ALWAYS_INLINE bool take_handoff(team_memory *holder, frame *wanted, int bits)
{
    if ((wanted->slot_handle = slot_cache_take(&holder->memory_manager->cached_slots, bits)) ==
        NO_HANDLE)
        return false;
    wanted->slot = pool_address(holder->team.pool, wanted->slot_handle);
    wanted->handoff_bits = (uint32_t)bits;
    return true;
}

static NEVER_INLINE opening open_in_full(team_memory *holder, frame *wanted, size_t slot_bytes,
                                         const rank_set *readers, uint64_t call, bool may_hand_off)
{
    lock(holder->memory_manager);
    if (may_hand_off)
        slot_cache_fill(&holder->memory_manager->cached_slots, &holder->memory_manager->memory);
    opening outcome = take_cell(holder, wanted, readers) ? FRAME_IS_OPEN : FRAME_MUST_WAIT;
    if (outcome == FRAME_IS_OPEN && slot_bytes &&
        !(may_hand_off && take_handoff(holder, wanted, slot_bits(slot_bytes))))
        outcome = lease_slot(holder, wanted, slot_bits(slot_bytes), call,
                             !cell_is_free(holder, wanted) && slot_bytes <= LONGEST_SPILLED_SLOT);
    unlock(holder->memory_manager);
    return outcome;
}

/* The fast path here calls no function, so the compiler need not save registers for it. */
opening frame_open(node_team *team, frame *wanted, size_t slot_bytes, const rank_set *readers,
                   uint64_t call, bool may_hand_off, bool is_alone)
{
    team_memory *holder = (team_memory *)team;
    frame_clear_slot(wanted);
    if (is_alone || try_lock(holder->memory_manager)) {
        bool open =
            (wanted->cell = cell_at_hand(holder, wanted)) &&
            (!slot_bytes || (may_hand_off && take_handoff(holder, wanted, slot_bits(slot_bytes))) ||
             renew_oldest_lease(holder, wanted, slot_bits(slot_bytes), call));
        if (open)
            note_use(holder, wanted, readers);
        if (!is_alone)
            unlock(holder->memory_manager);
        if (open)
            return FRAME_IS_OPEN;
    }
    return open_in_full(holder, wanted, slot_bytes, readers, call, may_hand_off);
}

void frame_accept_handoff(node_team *team, const cell *theirs)
{
    memory_manager *own = ((team_memory *)team)->memory_manager;
    lock(own);
    slot_cache_put(&own->cached_slots, atomic_load_explicit(&theirs->slot, memory_order_relaxed),
                   cell_handoff_bits(theirs));
    unlock(own);
}

rank_set node_team_laggards(node_team *team)
{
    team_memory *holder = (team_memory *)team;
    rank_set behind = {0};
    lock(holder->memory_manager);
    for (int ring = 0; ring < RINGS; ring++) {
        const ring_usage *usage = &holder->usage[ring];
        for (int rank = 0; usage->all_left < usage->written && rank < team->count; rank++)
            if (team->headers[rank]->left[ring] <= usage->all_left)
                rank_set_add(&behind, rank);
    }
    unlock(holder->memory_manager);
    return behind;
}

uint64_t node_team_lead(node_team *team, const frame *wanted)
{
    team_memory *holder = (team_memory *)team;
    lock(holder->memory_manager);
    const ring_usage *usage = &holder->usage[SHORT_RING];
    uint64_t lead = wanted->ring == SHORT_RING && usage->all_left < usage->written
                        ? wanted->position - usage->all_left
                        : 0;
    unlock(holder->memory_manager);
    return lead;
}

bool node_team_is_first_in_line(node_team *team)
{
    team_memory *holder = (team_memory *)team;
    lock(holder->memory_manager);
    bool is_first = holder->memory_manager->first_in_line == holder;
    unlock(holder->memory_manager);
    return is_first;
}
