#include "runtime/planning/plan_lookup.h"

#include "runtime/planning/plan_making.h"

#include <stdlib.h>

/* A longer call gets an exact plan, since building one costs little beside running it. */
#define LONGEST_BOUND (256 * KIB)
/* Beyond this length, a looser bound would add passes that move nothing. */
#define ONE_SEGMENT (32 * KIB)
/* An allgatherv is planned as if all blocks were as long as the longest, unless that exceeds
 * MOST_PADDING_FACTOR times the mean by more than FREE_PADDING bytes. */
enum { MOST_PADDING_FACTOR = 4, FREE_PADDING = 256 };
enum { FEW_RANKS = 64, WORDS_A_RANK = 4 };

static ALWAYS_INLINE cached_plan *find_or_make(coll_team *team, const operation *wanted,
                                               plan_key key, const key_words *words)
{
    cached_plan *entry = plan_cache_find(&team->cache, key, words);
    return entry ? entry : plan_make(team, wanted, key, words ? *words : (key_words){0});
}

/* Adds a word to the key for each block, with the block's bound in its low bits. Empty blocks get
 * none, so a sparse call's key is short. */
static ALWAYS_INLINE void add_bounds(key_words *words, const coll_team *team, const extent *blocks,
                                     const length_limits *limits, uint64_t side)
{
    for (int rank = 0; blocks && rank < team->size; rank++)
        if (blocks[rank].bytes && rank != team->rank)
            words->of[words->count++] = (2 * (uint64_t)rank + side) << BLOCK_NUMBER_SHIFT |
                                        bound_within(limits, blocks[rank].bytes);
}

static ALWAYS_INLINE cached_plan *look_up_hidden(coll_team *team, const operation *wanted,
                                                 plan_key key, key_words words)
{
    length_limits *limits = &team->cache.limits[wanted->collective];
    choice_code *known = &team->cache.limits_choice[wanted->collective];
    if (!limits->of[LENGTH(limits->of) - 1] || *known != key_choice(key.rest)) {
        *known = key_choice(key.rest);
        if (!(*limits = limits_for(team, wanted, key.rest)).of[LENGTH(limits->of) - 1])
            return NULL;
    }
    key.rest |= KEY_NUMBERED | KEY_BOUNDED;
    if (collective_has_root(wanted->collective))
        key.bytes =
            rooted_bound(wanted->collective, limits, wanted->bytes, team->rank == wanted->root);
    add_bounds(&words, team, wanted->input_blocks, limits, 0);
    add_bounds(&words, team, wanted->output_blocks, limits, 1);
    return find_or_make(team, wanted, key, &words);
}

static ALWAYS_INLINE void add_edge_bounds(key_words *words, const graph *edges, int direction,
                                          const extent *blocks, bool is_even)
{
    edge_list list = edges->edges[direction];
    if (is_even && list.first < list.end)
        words->of[words->count++] = edge_class(blocks[list.first->block].bytes);
    for (const edge *one = list.first; !is_even && one < list.end; one++)
        words->of[words->count++] = edge_bound(edges, one, blocks[one->block].bytes);
}

/* A team's plans pass on to later teams, so the key names the graph. */
static cached_plan *look_up_on_graph(coll_team *team, const operation *wanted, plan_key key,
                                     key_words words)
{
    key.bytes = wanted->graph->serial;
    key.rest |= KEY_NUMBERED | KEY_BOUNDED;
    add_edge_bounds(&words, wanted->graph, OUTGOING, wanted->input_blocks,
                    !collective_lists_edge_counts(wanted->collective, false));
    add_edge_bounds(&words, wanted->graph, INCOMING, wanted->output_blocks,
                    !collective_lists_edge_counts(wanted->collective, true));
    return find_or_make(team, wanted, key, &words);
}

static void add_extents(key_words *words, const extent *blocks, int ranks, bool is_numbered)
{
    for (int rank = 0; blocks && rank < ranks; rank++) {
        words->of[words->count++] = blocks[rank].bytes;
        if (!is_numbered)
            words->of[words->count++] = (uint64_t)blocks[rank].offset;
    }
}

static cached_plan *look_up_exact(coll_team *team, const operation *wanted, plan_key key,
                                  key_words words)
{
    bool is_numbered = wanted->types && !wanted->reduction;
    key.rest |= is_numbered ? KEY_NUMBERED : 0;
    add_extents(&words, wanted->input_blocks, team->size, is_numbered);
    add_extents(&words, wanted->output_blocks, team->size, is_numbered);
    return find_or_make(team, wanted, key, &words);
}

/* Looks for a plan that is built for `bound`. Returns false if the call needs an exact plan
 * instead. Otherwise *entry is the result, which is NULL if out of memory. */
static ALWAYS_INLINE bool look_up_bounded(coll_team *team, const operation *wanted, plan_key key,
                                          size_t bound, size_t mean_class, cached_plan **entry)
{
    if (bound - 1 >= LONGEST_BOUND)
        return false;
    key = (plan_key){bound, mean_class, key.rest | KEY_NUMBERED | KEY_BOUNDED};
    *entry = find_or_make(team, wanted, key, NULL);
    return !*entry || !(*entry)->refuses_bounds;
}

static ALWAYS_INLINE cached_plan *look_up_irregular(coll_team *team, const operation *wanted,
                                                    plan_key key, key_words words)
{
    /* In place, an alltoall sends from a copy, whose lengths must be the real ones. */
    if (collective_hides_sizes(wanted->collective) &&
        !(wanted->in_place && collective_is_alltoall(wanted->collective)))
        return look_up_hidden(team, wanted, key, words);
    size_t longest = 0, total = 0;
    for (int rank = 0; wanted->collective == ALLGATHERV && rank < team->size; rank++) {
        longest = larger(longest, wanted->output_blocks[rank].bytes);
        total += wanted->output_blocks[rank].bytes;
    }
    size_t mean = divide_up(total, (size_t)team->size),
           bound = longest <= ONE_SEGMENT ? power_of_two_from(longest) : size_class(longest);
    cached_plan *entry;
    if (longest <= MOST_PADDING_FACTOR * mean + FREE_PADDING && !(key.rest & KEY_INTERNAL) &&
        look_up_bounded(team, wanted, key, bound, call_class(ALLGATHERV, mean), &entry))
        return entry;
    return look_up_exact(team, wanted, key, words);
}

cached_plan *plan_look_up(coll_team *team, const operation *wanted, uint64_t flags)
{
    plan_key key = plan_key_of(wanted, flags);
    cached_plan *entry;
    if (!collective_is_irregular(wanted->collective)) {
        size_t bound = size_class(wanted->bytes);
        if (wanted->collective == BCAST && bound != wanted->bytes && !(flags & KEY_INTERNAL) &&
            look_up_bounded(team, wanted, key, bound, bound, &entry))
            return entry;
        return find_or_make(team, wanted, key, NULL);
    }
    uint64_t few[WORDS_A_RANK * FEW_RANKS];
    const graph *edges = wanted->graph;
    size_t count =
        edges ? (size_t)edges->lists.degrees[OUTGOING] + (size_t)edges->lists.degrees[INCOMING]
              : WORDS_A_RANK * (size_t)team->size;
    uint64_t *room = count <= LENGTH(few) ? few : malloc(count * sizeof *room);
    entry = !room   ? NULL
            : edges ? look_up_on_graph(team, wanted, key, (key_words){0, room})
                    : look_up_irregular(team, wanted, key, (key_words){0, room});
    if (room != few)
        free(room);
    return entry;
}
