/* A race between choices, on the program's own calls. Heats find the best challenger. It then meets
 * the usual choice in a final with new samples, as the best of many always looks better than it is.
 * Given the same costs, it takes the same course on every processor. */
#ifndef RUNTIME_PROFILE_TRIAL_RACE_H
#define RUNTIME_PROFILE_TRIAL_RACE_H

#include "runtime/profile/clock.h"

enum { MOST_ENTRANTS = 8 };

typedef struct trial_samples {
    int64_t count, logs, squared_logs;
    nanoseconds cost;
} trial_samples;

typedef struct trial_race {
    struct {
        choice choice;
        trial_samples samples;
    } entrants[MOST_ENTRANTS];             /* the first is the usual choice */
    uint8_t field[MOST_ENTRANTS], running; /* those still in the race, from the first on */
    uint8_t winner;                        /* 0 until another has won */
    bool is_final;
    uint32_t calls, most_calls; /* that it has had, and may have before the next review */
    double gain;
} trial_race;

/* Returns false if a setting has fixed the choice, or if there is no other. */
bool trial_race_open(trial_race *race, const policy *rules, const question *asked);
/* The entrant for the next call, and whether that call is a sample. */
uint8_t trial_race_next(trial_race *race, bool *counts);
void trial_race_record(trial_race *race, uint8_t entrant, nanoseconds cost);
/* Returns whether the race is over. Unless it `may_spend`, it pauses until the next review. */
bool trial_race_review(trial_race *race, bool may_spend);

#endif
