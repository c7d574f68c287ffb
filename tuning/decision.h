/* Decides which choice serves a call. The first source that accepts the call wins: the settings,
 * then the tables' rules, then what measuring has found, then the cost model. Under COLL_TUNE,
 * measuring comes before the tables. The runtime decides when it builds a plan, and the tools do so
 * to explain a call. Nothing here communicates, so the inputs must be equal on all ranks. Only a
 * decision_memo is modified, and its owner must keep it to one thread at a time. */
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
    choice choice; /* its network algorithm is filled in, if it needs one */
    source source;
    source passed_over; /* the first source that did not accept the call */
    const char *refusal;
} decision;

/* If memory runs out, choice_is_made is false for the result's choice. */
decision decide(const policy *rules, const workload *work, steering steer);
/* Whether no rule has a size limit inside the call's size class (algorithms/call/bounds.h). If so,
 * all calls of the class are decided as its largest length is. */
bool size_class_is_decided_alike(const policy *rules, const workload *work);

/* A cache of one team's earlier decisions. Zero it before use. */
typedef struct decision_memo {
    struct {
        uint64_t bytes, rest;
        decision made;
    } places[64];
} decision_memo;

/* Like decide, but faster for a size class that is in the memo. */
decision decide_again(const policy *rules, const workload *work, steering steer,
                      decision_memo *memo);
/* Explains a decision, as in "site.json rule 3" or "lowest cost; COLL_ALGORITHM was passed over: it
 * needs ...". */
phrase decision_why(const decision *made);
/* Like decision_why, in the wording of the report: "the default" or "the fastest in measuring". */
phrase decision_advice(const decision *made);

#endif
