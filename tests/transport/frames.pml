/* The protocol of transport/shared_memory/frames.h and leases.h under all interleavings. Memory is
 * sequentially consistent here: frames_on_threads.c checks the orders.
 *
 * Team 0 has FRAMES frames and team 1 has one. Each frame of each rank is a process, since calls run
 * at once. A rank's share has one slot and one page, of one cell; the rest is the extension. What
 * the memory manager does under its lock is atomic. Each FAULT_ takes one part of the protocol away. */
#define CELLS 2
#define CALLS (FRAMES + 1)
#define TEAM(call) (call == FRAMES)
#define POSITION(call) (call % FRAMES)
#define ENTRY(call) (TEAM(call) * CELLS + POSITION(call) % CELLS)
#define NONE 0

typedef share {
    /* Shared. Handles count from 1, and so do the calls that signals and data name. */
    byte pages[2 * CELLS];
    byte signal[CALLS + 1], named_slot[CALLS + 1]; /* by page */
    byte data[CALLS + 1];                          /* by slot */
    byte left[2];
    /* Private: the call that last had each page and slot, and how many of them there are. */
    byte page_holder[CALLS + 1], slot_holder[CALLS + 1];
    byte page_count = 1, slot_count = 1;
    bit done[CALLS]
}
share shares[RANKS];

/* In a broadcast rank 0 writes for all. In a gather the others write, each for rank 0 alone. */
bit team_gathers[2];
#define GATHERS(call) team_gathers[TEAM(call)]
#define WRITES(rank, call) (GATHERS(call) == (rank != 0))
#define READS(reader, writer, call) (WRITES(writer, call) && !WRITES(reader, call))

/* How the last rank's program makes its calls. */
mtype = {all_at_once, one_at_a_time, other_team_first}
mtype habit;

#define MINE shares[me]
#ifdef FAULT_gather_has_no_readers
#define IS_READER(reader, call) (READS(reader, me, call) && !GATHERS(call))
#else
#define IS_READER(reader, call) READS(reader, me, call)
#endif
#define PASSED(rank, call) (shares[rank].left[TEAM(call)] > POSITION(call))
#define GONE(rank, call) (rank >= RANKS || !IS_READER(rank, call) || PASSED(rank % RANKS, call))
#define IS_OVER(call) (PASSED(me, call) && GONE(0, call) && GONE(1, call) && GONE(2, call))
#ifdef FAULT_closing_frees_at_once
#define SLOT_IS_OVER(call) (IS_OVER(call) || (TEAM(call) && MINE.done[call]))
#else
#define SLOT_IS_OVER(call) IS_OVER(call)
#endif
#ifdef FAULT_page_is_taken_back_unread
#define PAGE_IS_OVER(call) PASSED(me, call)
#else
#define PAGE_IS_OVER(call) IS_OVER(call)
#endif

#if defined(FAULT_waits_for_another_team)
#define MAY_WAIT_FOR(holder) (holder < call)
#elif defined(FAULT_waits_for_a_later_call)
#define MAY_WAIT_FOR(holder) (TEAM(holder) == TEAM(call))
#else
#define MAY_WAIT_FOR(holder) (TEAM(holder) == TEAM(call) && holder < call)
#endif

#ifdef FAULT_no_look_back
#define CELL_IS_FREE true
#else
#define CELL_IS_FREE (POSITION(call) < CELLS || IS_OVER((call - CELLS)))
#endif

inline take_cell() {
    d_step {
        page = MINE.pages[ENTRY(call)];
        for (i : 1 .. MINE.page_count) {
            if
            :: page == NONE && MINE.page_holder[i] == NONE -> page = i
            :: page == NONE && MINE.page_holder[i] != NONE && PAGE_IS_OVER((MINE.page_holder[i] - 1)) ->
                MINE.pages[ENTRY((MINE.page_holder[i] - 1))] = NONE;
                page = i
            :: else
            fi
        }
        if :: page == NONE -> MINE.page_count++; page = MINE.page_count :: else fi;
        MINE.pages[ENTRY(call)] = page;
        MINE.page_holder[page] = call + 1;
        i = 0
    }
}

/* The share's slot if it is free or worth waiting for, and else one in the extension. */
#define HOLDER (MINE.slot_holder[1] - 1)
inline lease_slot_and_write() {
    atomic {
        if
        :: MINE.slot_holder[1] == NONE || SLOT_IS_OVER(HOLDER) -> slot = 1
        :: MINE.slot_holder[1] != NONE && !SLOT_IS_OVER(HOLDER) && !MAY_WAIT_FOR(HOLDER) ->
            MINE.slot_count++;
            slot = MINE.slot_count
        fi;
#ifndef FAULT_signal_before_data
        MINE.data[slot] = call + 1;
#endif
        MINE.slot_holder[slot] = call + 1
    }
}

#define PAGE_OF(rank) shares[rank].pages[ENTRY(call)]
#ifdef FAULT_signal_without_key
#define HAS_SIGNALLED(rank) (shares[rank].signal[PAGE_OF(rank)] != NONE)
#else
#define HAS_SIGNALLED(rank) (shares[rank].signal[PAGE_OF(rank)] == call + 1)
#endif
#define HEARD(rank) (rank >= RANKS || !READS(me, rank, call) || HAS_SIGNALLED(rank % RANKS))
#define ALL_HAVE_SIGNALLED (HEARD(0) && HEARD(1) && HEARD(2))
#define IS_STARTED (me < RANKS - 1 || TEAM(call) || habit == all_at_once || \
    (habit == one_at_a_time && MINE.left[0] == call) || (habit == other_team_first && MINE.done[FRAMES]))

inline leave() {
    atomic {
        MINE.done[call] = 1;
#ifdef FAULT_leaves_out_of_turn
        if :: !PASSED(me, call) -> MINE.left[TEAM(call)] = POSITION(call) + 1 :: else fi;
#endif
        do :: MINE.left[0] < FRAMES && MINE.done[MINE.left[0]] -> MINE.left[0]++ :: else -> break od;
        MINE.left[1] = MINE.done[FRAMES]
    }
}

proctype frame(byte me; byte call) {
    byte i, page, slot;
    if
    :: atomic { WRITES(me, call) && IS_STARTED && CELL_IS_FREE -> take_cell() }
        lease_slot_and_write();
        atomic { MINE.named_slot[page] = slot; MINE.signal[page] = call + 1 }
#ifdef FAULT_signal_before_data
        MINE.data[slot] = call + 1
#endif
    :: !WRITES(me, call) && IS_STARTED && ALL_HAVE_SIGNALLED
    fi;
    atomic {
        /* Reading last, just before it leaves, gives a writer the most time to spoil the data. */
        for (i : 0 .. RANKS - 1) {
            assert(!READS(me, i, call) || shares[i].data[shares[i].named_slot[PAGE_OF(i)]] == call + 1)
        }
        i = 0; page = 0; slot = 0;
        leave()
    }
}

init {
    byte rank, call;
    atomic {
        if :: habit = all_at_once :: habit = one_at_a_time :: habit = other_team_first fi;
        for (call : 0 .. 1) { if :: team_gathers[call] = 0 :: team_gathers[call] = 1 fi }
        for (call : 0 .. FRAMES) {
            for (rank : 0 .. RANKS - 1) { run frame(rank, call) }
        }
    }
}
