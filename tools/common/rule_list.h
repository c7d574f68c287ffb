/* A table's rules as its file has them: one entry per rule, however many collectives it names.
 * table_lint.c and table_merge.c compare each rule with all others, and this form makes that quick
 * even for the longest table. */
#ifndef TOOLS_COMMON_RULE_LIST_H
#define TOOLS_COMMON_RULE_LIST_H

#include "tuning/table.h"

/* Bit k stands for collective k. */
typedef uint32_t collective_set;

typedef struct listed_rule {
    collective_set named;
    /* The collectives for which its algorithm accepts every matching call. */
    collective_set takes_all;
    uint64_t choice; /* a hash of the algorithm and its parameters */
    rule conditions;
} listed_rule;

typedef struct rule_list {
    listed_rule *rules; /* rule n of the file is at n - 1; free() it */
    int count;
} rule_list;

coll_status rule_list_of(const table *loaded, rule_list *list);
/* Of the `wanted` collectives, those for which some rule of the list matches every call that
 * `narrow` does. */
collective_set rules_covering(rule_list list, const listed_rule *narrow, collective_set wanted);
/* Of the `wanted` collectives, those for which some rule of the list, standing before `later`,
 * takes all of its calls. Unless `takers` is NULL, it gets the first such rule's number for each.
 */
collective_set rules_hiding(rule_list list, const listed_rule *later, collective_set wanted,
                            int takers[COLLECTIVES]);

#endif
