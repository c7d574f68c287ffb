/* Lists the *candidates* for a workload: the configurations that are worth timing. The search
 * (search.h), colltune, collbench and collinfo call this. A list depends only on the policy and the
 * workload, so all ranks get the same list without communication, unless `lacks_memory` is set. */
#ifndef TUNING_CANDIDATES_H
#define TUNING_CANDIDATES_H

#include "tuning/choice.h"
#include "tuning/policy.h"

enum { MOST_CANDIDATES = 48 };

typedef struct candidates {
    choice choices[MOST_CANDIDATES];
    int count;
    bool lacks_memory; /* memory ran out, so the list may differ from that of other ranks */
} candidates;

bool choices_equal(const choice *a, const choice *b);
/* Whether two choices lead to the same plans for this work, once their defaults are filled in. */
bool choices_work_alike(const choice *a, const choice *b, const workload *work);
/* Whether the choice can serve a short bcast whose receivers pass a longer buffer than the root, as
 * some programs do with texts. It is true for all work that is not a short bcast. */
bool choice_suits_short_bcast(const choice *tried, const workload *work);
/* Whether the choice would make the senders of a short call wait for its receivers sooner than the
 * usual choice does (algorithms/one_way.h). Sets *lacks_memory if it cannot tell. */
bool choice_holds_senders_up(const choice *tried, const choice *usual, const workload *work,
                             bool *lacks_memory);
/* Adds a choice, unless it is there already. Returns its index, or -1 if the list is full. */
int candidates_add(candidates *list, const choice *added);
/* Sorts the list by the cost model's prices, cheapest first, and writes the prices to `seconds`. */
void candidates_sort(candidates *list, const policy *rules, const workload *work, double *seconds);

/* The three functions below add only complete configurations that accept the work, keep the order
 * of its sums, and are not in the list yet. */

/* Adds every algorithm and method. */
void candidates_add_basic(candidates *list, const policy *rules, const workload *work);
/* Adds the *short list*: the basic candidates that could win if the cost model were wrong by a
 * factor of 10. */
void candidates_add_likeliest(candidates *list, const policy *rules, const workload *work);
/* Adds the *variants* of `base`, which differ in the way of copying, the radix, the segment or the
 * network algorithm. */
void candidates_add_variants(candidates *list, const policy *rules, const workload *work,
                             configuration base);

#endif
