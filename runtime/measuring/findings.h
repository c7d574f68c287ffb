/* The results of measuring in this process, keyed by the kind of call and the shape of the team.
 * reviews.c stores them. A later team of the same shape takes a result over in place of racing, and
 * COLL_TUNE saves the results as rules. A lock guards them, so any thread may call until
 * findings_forget. */
#ifndef RUNTIME_MEASURING_FINDINGS_H
#define RUNTIME_MEASURING_FINDINGS_H

#include "support/record_table.h"
#include "support/time/nanoseconds.h"
#include "tuning/search.h"

/* The calls that a finding applies to, in the terms of a table's rule. */
typedef struct finding_scope {
    uint64_t min_bytes, max_bytes; /* both 0 if rules cannot see the call's sizes */
    uint32_t collective, ranks, nodes, ranks_per_node;
    uint64_t is_crowded;
} finding_scope;

/* Store and look up a finding. `variety` tells apart calls that a rule cannot, such as blocking and
 * nonblocking ones. A lookup that finds nothing returns zeros. */
void findings_share(const finding_scope *scope, uint64_t variety, finding found);
finding findings_look_up(const finding_scope *scope, uint64_t variety);

/* A finding for COLL_TUNE's table. It holds no address, so ranks can send it. */
typedef struct tuned_rule {
    finding_scope key;
    choice_code winner; /* USUAL_CHOICE if nothing was clearly faster */
    double gain;        /* how many times as fast as the usual choice the winner was */
    nanoseconds stake;  /* the total time of such calls; if teams disagree, the highest wins */
} tuned_rule;

void findings_keep_rule(const tuned_rule *found);
/* Copies up to `most` of the rules, and returns how many there are. */
size_t findings_copy_rules(tuned_rule *copies, size_t most);

/* Frees all findings, at the end of the job. */
void findings_forget(void);

#endif
