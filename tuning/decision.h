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

typedef struct question {
    workload work;
    bool internal;           /* libcoll's own call, which only the cost model steers */
    const choice *preferred; /* a tool's wish, which goes before the settings; or NULL */
    choice_code measured;    /* what measuring tries, or has found */
} question;

typedef struct decision {
    choice choice; /* with its network algorithm filled in, where it needs one */
    source source;
    source passed_over; /* the first source that did not accept the call */
    const char *refusal;
} decision;

/* Without memory, no choice is made. */
decision decide(const policy *rules, const question *asked);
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
decision decide_again(const policy *rules, const question *asked, decision_memo *memo);
/* "site.json rule 3", "lowest cost; COLL_ALGORITHM was passed over: it needs ..." */
phrase decision_why(const decision *made);
/* The same in the report's words. */
phrase decision_advice(const decision *made);

#endif
