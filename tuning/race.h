/* A *race* finds the fastest of several choices, from times that its caller measures: the search on
 * a program's calls, or colltune on synthetic ones. The *holder* is the best choice so far, and the
 * other entrants are *challengers*. Rounds called *heats* eliminate challengers. The last one then
 * meets the holder in a *final* with new samples, since the best of many always looks better than
 * it is. A race is deterministic, so ranks that record the same samples get the same result. */
#ifndef TUNING_RACE_H
#define TUNING_RACE_H

#include "support/basics.h"

/* Two times for one call, in seconds. If the time inside the call is unknown, both have the lap. */
typedef struct race_sample {
    /* The time from the start of the call to the start of the next. It includes time that a choice
     * only moves into a later wait, so a winner must be ahead by this measure. */
    float lap;
    /* The time inside the call. It has less of the program's noise, so it can show that a lead is
     * real. */
    float call;
} race_sample;

enum { MOST_RACE_SAMPLES = 32 };

typedef struct entrant {
    bool is_out;
    int count;
    race_sample samples[MOST_RACE_SAMPLES];
} entrant;

/* The caller sets entrants (zeroed), count, shortest_final and longest_final, and zeroes the
 * rest. */
typedef struct race {
    entrant *entrants; /* the first is the holder, who stays until the end */
    int count;
    int shortest_final, longest_final; /* in samples for each of the two finalists */

    int heats; /* the number of heats reviewed so far */
    /* The index of the last challenger, or 0 during the heats. A caller that has only one
     * challenger may set it to skip them. */
    int finalist;
    bool is_over, is_won;
    double holder_seconds, finalist_seconds; /* their times for a call, as of the last review */
} race;

void race_record(race *self, int index, race_sample sample);
/* Eliminates challengers, or judges the final. Call it after a round that has given at least two
 * samples to each entrant that is not out. */
void race_review(race *self);

/* Returns the lower median of each time. The lower one is taken because noise only ever adds
 * time. */
race_sample typical_sample(const race_sample *samples, int count);

#endif
