#include "runtime/state/served_by.h"

#include "support/record_table.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static record_table known = {sizeof(served_by), sizeof(served_by), 1024};

const served_by *served_by_for(const char *algorithm_text, const char *why)
{
    static const served_by others = {"others", "too many different choices to list"};
    served_by wanted = {0};
    snprintf(wanted.algorithm, sizeof wanted.algorithm, "%s", algorithm_text);
    snprintf(wanted.why, sizeof wanted.why, "%s", why);
    pthread_mutex_lock(&lock);
    const served_by *found = record_table_find_or_add(&known, &wanted);
    pthread_mutex_unlock(&lock);
    return found ? found : &others;
}

void served_by_forget_all(void)
{
    record_table_clear(&known);
}
