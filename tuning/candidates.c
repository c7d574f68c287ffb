#include "tuning/candidates.h"

#include "algorithms/build.h"
#include "algorithms/call/segments.h"
#include "algorithms/node/levels.h"
#include "algorithms/one_way.h"
#include "algorithms/registry.h"
#include "tuning/model.h"

#include <math.h>

bool choices_equal(const choice *a, const choice *b)
{
    const configuration *x = &a->configuration, *y = &b->configuration;
    return a->host == b->host && x->algorithm == y->algorithm && x->network == y->network &&
           x->method == y->method && x->radix == y->radix && x->segment == y->segment &&
           x->copy == y->copy;
}

bool choice_suits_short_bcast(const choice *tried, const workload *work)
{
    return !is_short_bcast(work->collective, work->bytes) ||
           configuration_follows_root(&tried->configuration, work);
}

static flow flow_of(const choice *one, const workload *work, bool *lacks_memory)
{
    flow found = one->configuration.algorithm ? configuration_flow(&one->configuration, work)
                                              : FLOWS_ONE_WAY;
    *lacks_memory |= found == FLOW_LACKS_MEMORY;
    return found;
}

bool choice_holds_senders_up(const choice *tried, const choice *usual, const workload *work,
                             bool *lacks_memory)
{
    flow own = flow_of(tried, work, lacks_memory);
    return own != FLOWS_ONE_WAY && own > flow_of(usual, work, lacks_memory);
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

/* Normalises the radix. With a network algorithm that takes one, it is made explicit: otherwise the
 * cost model would pick a radix anew when a table names this choice. */
static configuration with_fixed_radix(configuration how)
{
    if (how.method == METHOD_PORTS)
        how.network = NULL;
    else if (how.algorithm && how.algorithm->hierarchy)
        how.radix = how.network && how.network->takes_radix ? more(how.radix, 2) : 0;
    else if (how.radix == 2)
        how.radix = 0;
    return how;
}

bool choices_work_alike(const choice *a, const choice *b, const workload *work)
{
    choice both[2] = {*a, *b};
    for (choice *one = both; one < both + 2; one++) {
        configuration *how = &one->configuration;
        *how = with_fixed_radix(*how);
        if (how->algorithm && how->algorithm->hierarchy)
            *how = how->algorithm->hierarchy->in_effect(work, how);
        else if (how->segment >= work->bytes && !collective_hides_sizes(work->collective) &&
                 work->bytes <= 128 * KIB)
            how->segment = 0;
    }
    return choices_equal(both, both + 1);
}

static void add_if_accepted(candidates *list, const workload *work, configuration how)
{
    choice added = {with_fixed_radix(how)};
    list->lacks_memory |= !how.algorithm;
    if (!how.algorithm || configuration_refusal(&how, work) ||
        !configuration_keeps_order(&how, work))
        return;
    for (int i = 0; i < list->count; i++)
        if (choices_work_alike(&list->choices[i], &added, work))
            return;
    candidates_add(list, &added);
}

/* Each method of two_level is added once, with the network algorithm that the model prices
 * lowest. */
void candidates_add_basic(candidates *list, const policy *rules, const workload *work)
{
    bool has_levels = work->resources.layout->nodes.largest > 1;
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        configuration how = {.algorithm = entry->algorithm};
        if (!how.algorithm->hierarchy && !how.algorithm->needs_crossings)
            add_if_accepted(list, work, how);
        for (how.method = METHOD_FLAT; has_levels && how.method < METHODS; how.method++)
            if (algorithm_has_method(how.algorithm, how.method))
                add_if_accepted(list, work, configuration_complete(rules, how, work));
    }
}

void candidates_sort(candidates *list, const policy *rules, const workload *work, double *seconds)
{
    for (int i = 0; i < list->count; i++) {
        choice next = list->choices[i];
        double price = configuration_seconds(rules, &next.configuration, work);
        list->lacks_memory |= isnan(price);
        int place = i;
        for (; place > 0 && seconds[place - 1] > price; place--) {
            list->choices[place] = list->choices[place - 1];
            seconds[place] = seconds[place - 1];
        }
        list->choices[place] = next;
        seconds[place] = price;
    }
}

/* The model may be this far off, in a price or in the ratio of latency to bandwidth. */
#define MODEL_ERROR 10.0
enum { SHORT_LIST = 5 };

static policy with_latency_scaled(const policy *rules, double factor)
{
    policy scaled = *rules;
    scaled.latency *= factor;
    for (int kind = 0; kind < CACHE_KINDS; kind++)
        for (distance apart = SAME_CACHE; apart < DISTANCES; apart++)
            scaled.node[kind].of[FIGURE_LATENCY + apart] *= factor;
    return scaled;
}

/* Between two ranks, all message-based algorithms move data in the same way, unless they reduce. */
static bool messages_leave_no_choice(collective kind, int ranks)
{
    return ranks == 2 && !collective_reduces(kind);
}

/* Whether the way of copying can make a difference. A copy of under 2 KiB always calls memcpy. */
static bool copy_matters(const workload *work, const configuration *how)
{
    bool copies_once = how->method == METHOD_DIRECT && !collective_hides_sizes(work->collective) &&
                       work->bytes > pair_buffer_of(work, how);
    return how->algorithm->writes_slots && !copies_once && work->resources.slot_limit &&
           work->resources.layout->nodes.largest > 1 &&
           (work->bytes >= 2 * KIB || collective_hides_sizes(work->collective));
}

/* Adds the model's choice for private buffers, with streaming copies. Between ranks that share no
 * cache, that can beat reading a shared buffer: the buffer's owner then need not take its cache
 * lines back before it writes them again. */
static void add_streaming_copy(candidates *list, const policy *rules, const workload *work)
{
    workload unshared = *work;
    unshared.resources.sharing = NO_BUFFERS_SHARED;
    configuration how = configuration_cheapest(rules, &unshared);
    how.copy = COPY_STREAMING;
    if (!how.algorithm || copy_matters(work, &how))
        add_if_accepted(list, work, how);
}

void candidates_add_likeliest(candidates *list, const policy *rules, const workload *work)
{
    candidates all = {0};
    double seconds[MOST_CANDIDATES];
    candidates_add_basic(&all, rules, work);
    candidates_sort(&all, rules, work, seconds);
    list->lacks_memory |= all.lacks_memory;
    /* Where ranks share nodes, an algorithm without shared memory seldom wins, and needs many
     * connections. */
    const partition *nodes = &work->resources.layout->nodes;
    int others = !work->resources.slot_limit || nodes->largest == 1 ? SHORT_LIST : nodes->count > 1;
    if (messages_leave_no_choice(work->collective, work->ranks) &&
        (!work->resources.slot_limit || nodes->largest == 1))
        return;
    for (int i = 0; i < all.count && seconds[i] <= MODEL_ERROR * seconds[0]; i++) {
        bool has_slots = all.choices[i].configuration.algorithm->writes_slots;
        if (has_slots || i == 0 ||
            (others-- > 0 && (nodes->largest == 1 || seconds[i] <= 2 * seconds[0])))
            add_if_accepted(list, work, all.choices[i].configuration);
    }
    /* Also try the direct method with a small pair buffer, since even short blocks may be faster
     * with a single copy. The model cannot tell, because it does not know which buffers are
     * shared. */
    for (int i = 0; i < all.count && work->resources.single_copy; i++) {
        configuration once = all.choices[i].configuration;
        once.segment = PAIR_BUFFER_AMONG_SHARED_BUFFERS;
        if (once.algorithm->hierarchy && once.method == METHOD_DIRECT &&
            (work->bytes > 2 * once.segment || collective_hides_sizes(work->collective)))
            add_if_accepted(list, work, once);
    }
    if (work->resources.sharing == MOST_BUFFERS_SHARED)
        add_streaming_copy(list, rules, work);
    for (int slower = 0; slower < 2; slower++) {
        policy other = with_latency_scaled(rules, slower ? MODEL_ERROR : 1 / MODEL_ERROR);
        add_if_accepted(list, work, configuration_cheapest(&other, work));
    }
}

static bool segment_matters(const workload *work, const configuration *how)
{
    if (how->algorithm->hierarchy)
        return how->algorithm->hierarchy->minds_segment(work, how);
    if (collective_runs_on_graph(work->collective))
        return how->algorithm->writes_slots && how->segment >= 16 * KIB &&
               how->segment <= 256 * KIB;
    /* Where sizes are hidden, the segment is the size to which short blocks are padded. */
    if (collective_hides_sizes(work->collective))
        return !how->algorithm->takes_hidden_sizes && how->segment <= 4 * KIB;
    /* Blocks that go straight to their ranks are not cut. */
    return !how->algorithm->takes_hidden_sizes && segment_cuts_usefully(work, how);
}

static void add_radices(candidates *list, const workload *work, configuration how, int ranks)
{
    const algorithm *taker =
        how.algorithm->hierarchy && how.method != METHOD_PORTS ? how.network : how.algorithm;
    for (how.radix = 2; taker && taker->takes_radix && how.radix <= 16 && how.radix / 2 < ranks;
         how.radix *= 2)
        add_if_accepted(list, work, how);
}

static void add_networks(candidates *list, const policy *rules, const workload *work,
                         configuration how)
{
    candidates all = {0};
    double seconds[MOST_CANDIDATES];
    how.radix = 0;
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        how.network = entry->algorithm;
        if (!how.network->hierarchy)
            add_if_accepted(&all, work, configuration_complete(rules, how, work));
    }
    candidates_sort(&all, rules, work, seconds);
    list->lacks_memory |= all.lacks_memory;
    for (int i = 0; i < all.count && seconds[i] <= MODEL_ERROR * seconds[0]; i++)
        add_if_accepted(list, work, all.choices[i].configuration);
}

void candidates_add_variants(candidates *list, const policy *rules, const workload *work,
                             configuration base)
{
    const hierarchy *levels = base.algorithm->hierarchy;
    int ranks = levels ? levels->network(work, &base).work.ranks : work->ranks;
    configuration how = base;
    for (how.copy = 0; copy_matters(work, &how) && how.copy < COPY_WAYS; how.copy++)
        add_if_accepted(list, work, how);
    if (ranks > 2 || base.method == METHOD_PORTS)
        add_radices(list, work, base, more(ranks, work->resources.layout->nodes.count));
    how = base;
    for (how.segment = 4 * MIB; how.segment >= 64; how.segment /= 4)
        if (segment_matters(work, &how))
            add_if_accepted(list, work, how);
    if (levels && ranks > 1 && !messages_leave_no_choice(work->collective, ranks))
        add_networks(list, rules, work, base);
}
