/* A race between choices, by the times that someone else measures: a team on its program's calls,
 * or colltune on made-up ones. Heats thin out the challengers. The last one then meets the holder
 * in a final with new samples, since the best of many always looks better than it is.
 *
 * Given the same samples, a race takes the same course on every processor. */
#ifndef TUNING_RACE_H
#define TUNING_RACE_H

#include "support/basics.h"

/* The seconds of one call. Both are the same where the second is not known. */
typedef struct race_sample {
    /* From its start to that of the next, so that time which only moves into a later wait counts. A
     * winner must be ahead by this. */
    float lap;
    /* Inside the call. It has less of the program's noise, so it can show that a lead is real. */
    float call;
} race_sample;

enum { MOST_RACE_SAMPLES = 32 };

typedef struct entrant {
    bool is_out;
    int count;
    race_sample samples[MOST_RACE_SAMPLES];
} entrant;

/* The caller sets the first four, for zeroed entrants, and zeroes the rest. */
typedef struct race {
    entrant *entrants; /* the first is the holder, who stays until the end */
    int count;
    int shortest_final, longest_final; /* in samples of each */

    int heats;    /* that have been reviewed */
    int finalist; /* the last challenger, or 0 during the heats. A caller with only one may set it
                   */
    bool is_over, is_won;
    double holder_seconds, finalist_seconds; /* of a call, as last reviewed */
} race;

void race_record(race *self, int index, race_sample sample);
/* After a round that has given each entrant that is not out two samples or more. */
void race_review(race *self);

/* The lower median of each time. A disturbance only ever adds time. */
race_sample typical_sample(const race_sample *samples, int count);

#endif
