/* The slots of transport/shared_memory/slot_cache.h under all interleavings. Each of two ranks starts with
 * one, and has FRAMES frames to write for the other, all running at once. A writer without a slot in
 * stock uses one of its own, as frames.pml has it. Each FAULT_ takes one part of the protocol away. */
#define LEASED 0

byte data[3];            /* by slot */
bit in_stock[2 * 3];     /* by rank and slot */
bit signalled[2 * FRAMES];
byte named_slot[2 * FRAMES];

#define WRITER (frame % 2)
#define STOCK(rank, slot) in_stock[(rank) * 3 + slot]

proctype writer(byte frame) {
    byte slot;
    atomic {
        if
        :: STOCK(WRITER, 1) -> slot = 1
        :: STOCK(WRITER, 2) -> slot = 2
        :: else -> slot = LEASED
        fi;
#ifndef FAULT_writer_keeps_its_handoff
        STOCK(WRITER, slot) = 0
#endif
    }
    data[slot] = frame + 1;
    atomic { named_slot[frame] = slot; signalled[frame] = 1 }
#ifdef FAULT_writer_reads_after_its_signal
    assert(slot == LEASED || data[slot] == frame + 1)
#endif
}

proctype reader(byte frame) {
    signalled[frame];
#ifdef FAULT_handoff_is_taken_before_it_is_read
    STOCK(1 - WRITER, named_slot[frame]) = 1;
#endif
    assert(named_slot[frame] == LEASED || data[named_slot[frame]] == frame + 1);
    STOCK(1 - WRITER, named_slot[frame]) = 1
}

init {
    byte frame;
    atomic {
        STOCK(0, 1) = 1;
        STOCK(1, 2) = 1;
        for (frame : 0 .. 2 * FRAMES - 1) { run writer(frame); run reader(frame) }
    }
}
