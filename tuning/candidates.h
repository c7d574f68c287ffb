/* The configurations that are worth trying for some work. */
#ifndef TUNING_CANDIDATES_H
#define TUNING_CANDIDATES_H

#include "tuning/choice.h"

enum { MOST_CANDIDATES = 256 };

typedef struct candidates {
    choice choices[MOST_CANDIDATES];
    int count;
} candidates;

bool choices_equal(const choice *a, const choice *b);
/* Returns its place in the list, where it may have been already; -1 if the list is full. */
int candidates_add(candidates *list, const choice *added);
/* Every algorithm, method and network algorithm that accepts the work. */
void candidates_add_basic(candidates *list, const workload *work);
/* The configuration with other radices and segments, as far as those make a difference. */
void candidates_add_variants(candidates *list, const workload *work, configuration base);

#endif
