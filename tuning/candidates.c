#include "tuning/candidates.h"

#include "algorithms/registry.h"
#include "algorithms/segments.h"

bool choices_equal(const choice *a, const choice *b)
{
    const configuration *x = &a->configuration, *y = &b->configuration;
    return a->host == b->host && x->algorithm == y->algorithm && x->network == y->network &&
           x->method == y->method && x->radix == y->radix && x->segment == y->segment;
}

int candidates_add(candidates *list, const choice *added)
{
    for (int i = 0; i < list->count; i++)
        if (choices_equal(&list->choices[i], added))
            return i;
    if (list->count == MOST_CANDIDATES)
        return -1;
    list->choices[list->count] = *added;
    return list->count++;
}

static void add_if_accepted(candidates *list, const workload *work, configuration how)
{
    if (!configuration_refusal(&how, work))
        candidates_add(list, &(choice){how});
}

static void add_networks(candidates *list, const workload *work, configuration how)
{
    if (configuration_refusal(&how, work))
        return;
    if (how.algorithm->hierarchy->network(work, &how).work.ranks == 1) {
        add_if_accepted(list, work, how);
        return;
    }
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        how.network = entry->algorithm;
        if (!how.network->hierarchy)
            add_if_accepted(list, work, how);
    }
}

void candidates_add_basic(candidates *list, const workload *work)
{
    const partition *nodes = &work->resources.layout->nodes;
    /* With a rank a node, or hidden sizes on one node, the methods all come to the same. */
    bool one_method =
        nodes->largest == 1 || (nodes->count == 1 && collective_hides_sizes(work->collective));
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        configuration how = {.algorithm = entry->algorithm};
        if (!how.algorithm->hierarchy || one_method) {
            add_if_accepted(list, work, how);
            continue;
        }
        for (how.method = METHOD_FLAT; how.method < METHODS; how.method++)
            if (algorithm_has_method(how.algorithm, how.method))
                add_networks(list, work, how);
    }
}

static bool segment_matters(const workload *work, const configuration *how)
{
    if (how->algorithm->hierarchy)
        return how->algorithm->hierarchy->minds_segment(work, how);
    /* There it is the padding. */
    if (collective_hides_sizes(work->collective))
        return !how->algorithm->takes_hidden_sizes && how->segment <= 4 * KIB;
    return segment_cuts_usefully(work, how);
}

void candidates_add_variants(candidates *list, const workload *work, configuration base)
{
    configuration how = base;
    /* Across nodes the cost model picks a hierarchical algorithm's radix, so there 2 is a variant
     * too. */
    bool picked = base.algorithm->hierarchy && work->resources.layout->nodes.count > 2;
    for (how.radix = picked ? 2 : 4; how.radix <= 16 && how.radix / 2 < work->ranks; how.radix *= 2)
        if (base.algorithm->takes_radix)
            add_if_accepted(list, work, how);
    how = base;
    for (how.segment = 64; how.segment <= 4 * MIB; how.segment *= 4)
        if (segment_matters(work, &how))
            add_if_accepted(list, work, how);
}
