#include "tuning/candidates.h"

#include "algorithms/node/levels.h"
#include "algorithms/registry.h"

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
    if (work->resources.layout->nodes.count == 1 || how.method == METHOD_DIRECT) {
        add_if_accepted(list, work, how);
        return;
    }
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        how.network = entry->algorithm;
        if (!how.network->methods)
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
        if (!how.algorithm->methods || one_method) {
            add_if_accepted(list, work, how);
            continue;
        }
        for (how.method = METHOD_FLAT; how.method < METHODS; how.method++)
            if (how.algorithm->methods & 1U << how.method)
                add_networks(list, work, how);
    }
}

static bool segment_matters(const workload *work, const configuration *how)
{
    bool one_node = work->resources.layout->nodes.count == 1;
    if (collective_hides_sizes(work->collective)) {
        bool limits_copies = how->algorithm->methods && (one_node || how->method == METHOD_DIRECT);
        bool pads = how->algorithm->methods || !how->algorithm->takes_hidden_sizes;
        return limits_copies ? how->segment >= KIB : pads && how->segment <= 4 * KIB;
    }
    /* The direct method's blocks go one way or the other, so only the nearest limits count. */
    if (how->method == METHOD_DIRECT)
        return work->bytes >= KIB && how->segment * 4 >= work->bytes &&
               how->segment < work->bytes * 4;
    return how->segment >= 4 * KIB && how->segment * 256 >= work->bytes &&
           how->segment <= work->bytes &&
           (!how->algorithm->methods || how->segment <= work->resources.slot_limit);
}

void candidates_add_variants(candidates *list, const workload *work, configuration base)
{
    configuration how = base;
    /* Across nodes the cost model picks two_level's radix, so there 2 is a variant too. */
    bool picked = base.algorithm->methods && work->resources.layout->nodes.count > 2;
    for (how.radix = picked ? 2 : 4; how.radix <= 16 && how.radix / 2 < work->ranks; how.radix *= 2)
        if (base.algorithm->takes_radix)
            add_if_accepted(list, work, how);
    how = base;
    for (how.segment = 64; how.segment <= 4 * MIB; how.segment *= 4)
        if (segment_matters(work, &how))
            add_if_accepted(list, work, how);
}
