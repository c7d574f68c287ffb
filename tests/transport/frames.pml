/* The shared-memory protocol of transport/shared_memory/frames.h, as runtime/execution/executor.c uses it, under all
 * interleavings. Memory is sequentially consistent here: frames_on_threads.c checks the orders.
 *
 * The ranks go through FRAMES frames, of any sizes and kinds, and give their areas up. A second team
 * takes the areas over for one more frame. A rank has one pass open at a time, where the executor
 * may have two. All frames lie on one track, where they meet most. SLEEPS adds the bell, and
 * each FAULT_ takes one part of the protocol away. */
#define RING_UNITS 4
#define STAGES 3

typedef area {
    byte signal[RING_UNITS];
    byte slot[RING_UNITS]; /* which frame and stage wrote it */
    byte left, users;
    bit bell
}
area areas[RANKS];
byte sleeps_on[RANKS]; /* the bell's owner + 1 */
byte offers;

/* The calls, which the first rank to reach each one makes up. In a broadcast only rank 0 writes, so
 * it can run ahead. In a gather all others write, and rank 0 answers in a second stage. */
mtype = {broadcast, gather}
mtype kind[FRAMES + 1];
byte units[FRAMES + 1], leavers[FRAMES + 1];

#define CELL (start % RING_UNITS)
#define DATA(stage) (frame * STAGES + stage)
#ifdef FAULT_signal_without_position
#define SIGNAL(stage) stage
#else
#define SIGNAL(stage) (start * STAGES + stage)
#endif
#ifdef FAULT_only_first_unit_is_checked
#define HAS_LEFT(rank) (start + 1 <= areas[rank].left + RING_UNITS)
#else
#define HAS_LEFT(rank) (next <= areas[rank].left + RING_UNITS)
#endif
#ifdef FAULT_frame_over_half_the_ring
#define MOST_UNITS (RING_UNITS - 1)
#else
#define MOST_UNITS (RING_UNITS / 2)
#endif

inline frame_next() {
    atomic {
        if
        :: units[frame] == 0 ->
            if :: kind[frame] = broadcast :: kind[frame] = gather fi;
            if :: units[frame] = 1 :: units[frame] = MOST_UNITS fi
        :: else
        fi;
        start = next;
#ifndef FAULT_frame_past_the_end
        start = (CELL + units[frame] > RING_UNITS -> start + RING_UNITS - CELL : start);
#endif
        next = start + units[frame];
        assert(CELL + units[frame] <= RING_UNITS)
    }
}

/* `left` only grows, so a value remembered from an earlier look allows nothing that this does not. */
inline await_free_frame() {
#ifndef FAULT_no_look_back
    atomic { for (i : 0 .. RANKS - 1) { HAS_LEFT(i) }; i = 0 }
#else
    skip
#endif
}

inline write_slot(stage) {
    d_step { for (i : 0 .. units[frame] - 1) { areas[me].slot[CELL + i] = DATA(stage) }; i = 0 }
}

inline read_slot(owner, stage) {
    d_step { for (i : 0 .. units[frame] - 1) { assert(areas[owner].slot[CELL + i] == DATA(stage)) }; i = 0 }
}

inline frame_signal(stage) {
    areas[me].signal[CELL] = SIGNAL(stage);
#ifdef SLEEPS
    if
    :: areas[me].bell ->
        areas[me].bell = 0;
        d_step { for (i : 0 .. RANKS - 1) { sleeps_on[i] = (sleeps_on[i] == me + 1 -> 0 : sleeps_on[i]) }; i = 0 }
    :: else
    fi
#endif
}

inline await_signal(owner, stage) {
#ifdef SLEEPS
    do
    :: areas[owner].signal[CELL] >= SIGNAL(stage) -> break
    :: else ->
        areas[owner].bell = 1;
        sleeps_on[me] = (areas[owner].bell -> owner + 1 : 0);
        if
        :: sleeps_on[me] == 0
#ifndef FAULT_sleep_without_timer
        /* A timer that ends only useful sleeps, so that a hang still shows as one. */
        :: areas[owner].signal[CELL] >= SIGNAL(stage) -> sleeps_on[me] = 0
#endif
        fi
    od
#else
    areas[owner].signal[CELL] >= SIGNAL(stage)
#endif
}

inline run_pass() {
    frame_next();
#ifdef FAULT_leave_before_reading
    areas[me].left = next;
#endif
    if
    :: me == 0 ->
        await_free_frame();
        if
        :: kind[frame] == gather -> for (peer : 1 .. RANKS - 1) { await_signal(peer, 1); read_slot(peer, 1) }
        :: else
        fi;
        peer = 0;
        write_slot(2);
        frame_signal(2)
    :: else ->
        if
        :: kind[frame] == gather -> await_free_frame(); write_slot(1); frame_signal(1)
        :: else
        fi;
        await_signal(0, 2);
        read_slot(0, 2)
    fi;
    d_step {
        areas[me].left = next;
        /* Forgetting a finished call keeps the search small. */
        leavers[frame]++;
        if :: leavers[frame] == RANKS -> kind[frame] = 0; units[frame] = 0 :: else fi
    }
}

/* Ends with the trade of offers, before which nobody uses another's area. */
inline area_claim() {
#ifdef FAULT_claim_while_in_use
    areas[me].users = RANKS;
#else
    atomic { areas[me].users == 0 -> areas[me].users = RANKS };
#endif
    d_step {
#ifndef FAULT_signals_are_not_cleared
        for (i : 0 .. RING_UNITS - 1) { areas[me].signal[i] = (i < areas[me].left -> 0 : areas[me].signal[i]) };
#endif
        areas[me].left = 0;
        i = 0; start = 0; next = 0;
        offers++
    };
    offers >= (frame == 0 -> RANKS : 2 * RANKS)
}

inline frames_abandon() {
    for (peer : 0 .. RANKS - 1) { areas[peer].users-- };
    peer = 0
}

active [RANKS] proctype rank() {
    byte me = _pid, frame, start, next, peer, i;
    for (frame : 0 .. FRAMES) {
        if :: frame == FRAMES -> frames_abandon() :: else fi;
        if :: frame == 0 || frame == FRAMES -> area_claim() :: else fi;
        run_pass()
    }
}
