/* What this process's teams have found out by measuring, by the shape of the team. A later team of
 * that shape takes it over in place of racing, and COLL_TUNE saves it as rules. Any thread may
 * call. */
#ifndef RUNTIME_MEASURING_FINDINGS_H
#define RUNTIME_MEASURING_FINDINGS_H

#include "support/record_table.h"
#include "support/time/nanoseconds.h"
#include "tuning/search.h"

/* The calls that a rule would go for. */
typedef struct finding_scope {
    uint64_t min_bytes, max_bytes; /* both 0 where rules cannot see sizes */
    uint32_t collective, ranks, nodes, ranks_per_node;
    uint64_t is_crowded;
} finding_scope;

/* `variety` tells apart calls that a rule cannot, as blocking and nonblocking ones. */
void findings_share(const finding_scope *scope, uint64_t variety, finding found);
finding findings_look_up(const finding_scope *scope, uint64_t variety);

/* A finding for COLL_TUNE's table. It holds no address, so ranks can send it. */
typedef struct tuned_rule {
    finding_scope key;
    choice_code winner; /* USUAL_CHOICE if nothing was clearly faster */
    double gain;        /* how many times as fast it was */
    nanoseconds stake;  /* what such calls have cost. Where teams differ, the highest decides */
} tuned_rule;

void findings_keep_rule(const tuned_rule *found);
/* Copies up to `most` of the rules, and returns how many there are. */
size_t findings_copy_rules(tuned_rule *copies, size_t most);

/* At the job's end. */
void findings_forget(void);

#endif
