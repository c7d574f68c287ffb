#include "algorithms/registry.h"

#include "support/text/text.h"

#define ONE(kind) (1U << (kind))
#define REDUCE_SCATTERS (ONE(REDUCE_SCATTER) | ONE(REDUCE_SCATTER_BLOCK))
#define SCANS (ONE(SCAN) | ONE(EXSCAN))
#define GATHERS (ONE(GATHER) | ONE(GATHERV))
#define SCATTERS (ONE(SCATTER) | ONE(SCATTERV))
#define ALLGATHERS (ONE(ALLGATHER) | ONE(ALLGATHERV))
#define ALLTOALLS (ONE(ALLTOALL) | ONE(ALLTOALLV) | ONE(ALLTOALLW))
#define NEIGHBORS (ONE(COLLECTIVES) - ONE(DENSE_COLLECTIVES))
#define REGISTER(name, served, ...) {&(name), served, {__VA_ARGS__}},

static const registration registry[] = {CATALOGUE(REGISTER)};

const registration *registry_next(collective kind, const registration *after)
{
    for (const registration *entry = after ? after + 1 : registry;
         entry < registry + LENGTH(registry); entry++)
        if (entry->collectives & ONE(kind))
            return entry;
    return NULL;
}

const algorithm *registry_find(collective kind, const char *name)
{
    for (const registration *entry = NULL; (entry = registry_next(kind, entry));) {
        bool found = names_equal(name, entry->algorithm->name);
        for (int i = 0; i < MOST_ALIASES && entry->aliases[i]; i++)
            found |= names_equal(name, entry->aliases[i]);
        if (found)
            return entry->algorithm;
    }
    return NULL;
}

int registry_names(collective kind, const char *names[MOST_NAMES])
{
    int count = 0;
    for (const registration *entry = NULL;
         (entry = registry_next(kind, entry)) && count + MOST_ALIASES < MOST_NAMES - 1;) {
        names[count++] = entry->algorithm->name;
        for (int i = 0; i < MOST_ALIASES && entry->aliases[i]; i++)
            names[count++] = entry->aliases[i];
    }
    return count;
}
