#include "call.h"

#include "player.h"

#include <stdlib.h>

enum { ELEMENT = 8 };

static size_t block_bytes(collective kind, size_t bytes, int from, int to, uint64_t seed)
{
    if (!collective_is_irregular(kind))
        return bytes;
    uint64_t pair = hash_word(hash_word(seed, collective_splits_output(kind) ? (uint64_t)from : 0),
                              collective_splits_input(kind) ? (uint64_t)to : 0);
    return round_up(bytes / 2 + hash_word(pair, 0) % bytes, ELEMENT);
}

/* Lays the blocks end to end, and returns their total length. */
static size_t line_up(extent *row, int count)
{
    size_t total = 0;
    for (int i = 0; i < count; total += row[i++].bytes)
        row[i].offset = (ptrdiff_t)total;
    return total;
}

void simulated_call_set(simulated_call *wanted, collective kind, size_t bytes, uint64_t seed)
{
    int size = wanted->resources.layout->size,
        root = collective_has_root(kind) ? (int)(hash_word(seed, 1) % (uint64_t)size) : 0;
    for (int rank = 0; rank < size; rank++) {
        for (int other = 0; other < size; other++) {
            wanted->sent[rank][other].bytes = block_bytes(kind, bytes, rank, other, seed);
            wanted->received[rank][other].bytes = block_bytes(kind, bytes, other, rank, seed);
        }
        size_t own = wanted->sent[rank][rank].bytes, sent = line_up(wanted->sent[rank], size),
               received = line_up(wanted->received[rank], size);
        bool has_blocks = !collective_has_root(kind) || rank == root,
             splits_input = has_blocks && collective_splits_input(kind),
             splits_output = has_blocks && collective_splits_output(kind),
             irregular = collective_is_irregular(kind);
        wanted->shapes[rank] =
            (shape){.collective = kind,
                    .root = root,
                    .commutative = true,
                    .bytes = own,
                    .element = collective_reduces(kind) ? ELEMENT : 1,
                    .input_blocks = irregular && splits_input ? wanted->sent[rank] : NULL,
                    .output_blocks = irregular && splits_output ? wanted->received[rank] : NULL};
        bool one_buffer = kind == BCAST || (collective_has_root(kind) && rank != root);
        wanted->user_bytes[rank] =
            one_buffer ? own : (splits_input ? sent : own) + (splits_output ? received : own);
    }
}

double simulated_call_seconds(const simulated_call *wanted, const configuration *how, double limit)
{
    const layout *team = wanted->resources.layout;
    plan *plans[MOST_CORES];
    for (int rank = 0; rank < team->size; rank++)
        if (!(plans[rank] = plan_build(&wanted->shapes[rank], wanted->resources, how, rank)))
            abort();
    double seconds = play_plans(wanted->hardware, team, plans, wanted->user_bytes, limit);
    for (int rank = 0; rank < team->size; rank++)
        free(plans[rank]);
    return seconds;
}
