/* Choosing the algorithm for a call: the settings, then the tables' rules, then what measuring has
 * found, then the lowest cost. */
#ifndef TUNING_DECISION_H
#define TUNING_DECISION_H

#include "tuning/choice_code.h"
#include "tuning/model.h"

typedef enum ground {
    NO_GROUND,
    GROUND_DISABLED,
    GROUND_PREFERRED,
    GROUND_OVERRIDE,
    GROUND_RULE,
    GROUND_MEASURED,
    GROUND_COST
} ground;

typedef struct source {
    ground ground;
    const table *table;
    int rule;
} source;

/* What bears on one decision besides the call and the job's policy. Usually all zero. */
typedef struct steering {
    bool internal;           /* the call is libcoll's own, so only the cost model decides */
    const choice *preferred; /* a tool's choice, which goes before the settings; or NULL */
    choice_code measured;    /* the choice that measuring is trying, or has found best */
} steering;

typedef struct decision {
    choice choice; /* with its network algorithm filled in, where it needs one */
    source source;
    source passed_over; /* the first source that did not accept the call */
    const char *refusal;
} decision;

/* Without memory, no choice is made. */
decision decide(const policy *rules, const workload *work, steering steer);
/* Whether no rule's limit cuts the call's size class. Such calls are decided as its largest is. */
bool size_class_is_decided_alike(const policy *rules, const workload *work);

/* Earlier decisions for one team. Starts zeroed. */
typedef struct decision_memo {
    struct {
        uint64_t bytes, rest;
        decision made;
    } places[64];
} decision_memo;

/* The same as decide, but sooner for a size class that it has seen. */
decision decide_again(const policy *rules, const workload *work, steering steer,
                      decision_memo *memo);
/* "site.json rule 3", "lowest cost; COLL_ALGORITHM was passed over: it needs ..." */
phrase decision_why(const decision *made);
/* The same in the report's words. */
phrase decision_advice(const decision *made);

#endif
