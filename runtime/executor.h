/* Runs one plan on real memory, as far as it goes without waiting. A team runs one at a time. */
#ifndef RUNTIME_EXECUTOR_H
#define RUNTIME_EXECUTOR_H

#include "runtime/state.h"

typedef struct lane {
    const step *next;
    bool may_write; /* its frame is free */
    frame frame;
    int trades[2];            /* of slots and notes: 1 where they lie in the other's area */
    char *bases[SPACE_SLOT];  /* of the private spaces, for this pass */
    size_t shared_offsets[2]; /* of the slot and the note in every area */
    shim_batch messages;
} lane;

/* How long a run has taken no step. */
typedef struct stall {
    unsigned resumes; /* the rest is set when this first reaches a few dozen */
    double since, next_look, next_question;
    int finished_rank; /* one that it waits for, but that is through with the call */
    double finished_at;
} stall;

typedef struct run {
    coll_team *team;
    cached_plan *entry;
    const plan *plan;
    const reduction *reduction;
    char *input, *output, *private_memory;
    const section *section;
    size_t started, finished; /* passes of the section */
    call_mark mark;
    coll_status status;
    bool moved;        /* set whenever something gets done */
    atomic_int *futex; /* that of the rank last awaited, if any */
    void *user_spare;  /* room for a user's operation to work in */
    size_t user_spare_bytes;
    stall stall;
    lane lanes[LANES];
} run;

/* Without memory the run is over at once, with a status. */
void run_begin(run *active, coll_team *team, cached_plan *entry, const void *input, void *output,
               const reduction *how, call_label label, call_mark mark);
/* Returns whether the run is over; it has then let go of all it held. It looks at a signal up to
 * `spins` more times before it gives up. */
bool run_advance(run *active, unsigned spins);
/* As run_advance, for a run that has had to wait: it also ends if the team has broken meanwhile. */
bool run_resume(run *active, unsigned spins);

#endif
