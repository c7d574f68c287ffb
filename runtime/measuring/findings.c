#include "runtime/measuring/findings.h"

#include <pthread.h>
#include <string.h>

enum { MOST_FINDINGS = 1024 };

typedef struct shared_finding {
    struct {
        finding_scope scope;
        uint64_t variety;
    } key;
    finding found;
} shared_finding;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static record_table shared = RECORD_TABLE(shared_finding, MOST_FINDINGS),
                    rules = RECORD_TABLE(tuned_rule, MOST_FINDINGS);

/* Returns the stored finding, after replacing it with `newer` unless that is NULL. A full table
 * takes no new keys. */
static finding exchange(const finding_scope *scope, uint64_t variety, const finding *newer)
{
    shared_finding wanted = {{*scope, variety}};
    pthread_mutex_lock(&lock);
    shared_finding *kept =
        newer || shared.count ? record_table_find_or_add(&shared, &wanted.key) : NULL;
    if (kept && newer)
        kept->found = *newer;
    finding found = kept ? kept->found : wanted.found;
    pthread_mutex_unlock(&lock);
    return found;
}

void findings_share(const finding_scope *scope, uint64_t variety, finding found)
{
    exchange(scope, variety, &found);
}

finding findings_look_up(const finding_scope *scope, uint64_t variety)
{
    return exchange(scope, variety, NULL);
}

void findings_keep_rule(const tuned_rule *found)
{
    pthread_mutex_lock(&lock);
    tuned_rule *kept = record_table_find_or_add(&rules, &found->key);
    if (kept && found->stake >= kept->stake)
        *kept = *found;
    pthread_mutex_unlock(&lock);
}

size_t findings_copy_rules(tuned_rule *copies, size_t most)
{
    pthread_mutex_lock(&lock);
    size_t count = rules.count;
    if (count && most)
        memcpy(copies, rules.memory, smaller(count, most) * sizeof *copies);
    pthread_mutex_unlock(&lock);
    return count;
}

void findings_forget(void)
{
    record_table_clear(&shared);
    record_table_clear(&rules);
}
