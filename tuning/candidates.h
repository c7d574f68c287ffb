/* The configurations that are worth trying for some work. */
#ifndef TUNING_CANDIDATES_H
#define TUNING_CANDIDATES_H

#include "tuning/choice.h"
#include "tuning/policy.h"

enum { MOST_CANDIDATES = 48 };

typedef struct candidates {
    choice choices[MOST_CANDIDATES];
    int count;
    bool lacks_memory; /* so the list may differ from that of other ranks */
} candidates;

bool choices_equal(const choice *a, const choice *b);
/* Whether they come to the same plans, once their open parameters are filled in. */
bool choices_work_alike(const choice *a, const choice *b, const workload *work);
/* Programs broadcast a short text into a longer buffer, which only some plans can serve. True for
 * all other work. */
bool choice_suits_short_bcast(const choice *tried, const workload *work);
/* Returns its place in the list, where it may have been already; -1 if the list is full. */
int candidates_add(candidates *list, const choice *added);
/* Puts the list in the order of the cost model's prices, which `seconds` gets. */
void candidates_sort(candidates *list, const policy *rules, const workload *work, double *seconds);

/* These three add complete configurations that accept the work, keep the order of its sums, and are
 * not in the list yet. */

/* Every algorithm and method. */
void candidates_add_basic(candidates *list, const policy *rules, const workload *work);
/* The short list: those of them that could win if the cost model is wrong by 10 times. */
void candidates_add_likeliest(candidates *list, const policy *rules, const workload *work);
/* The configuration with other ways of copying, radices, segments and network algorithms. */
void candidates_add_variants(candidates *list, const policy *rules, const workload *work,
                             configuration base);

#endif
