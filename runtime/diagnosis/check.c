#include "runtime/diagnosis/check.h"

#include "runtime/calls/calls.h"
#include "runtime/state/signature.h"
#include "runtime/state/team_failure.h"
#include "runtime/waiting/waiting.h"
#include "support/text/last_words.h"

#include <stdio.h>
#include <stdlib.h>

/* What one rank tells another. */
typedef struct claim {
    signature signature;
    uint64_t bytes_for_you;
} claim;

typedef struct inspection {
    uint32_t call;
    int32_t finder; /* the highest rank that has found a difference, plus 1 */
    char message[MESSAGE_BYTES];
    claim *told, *heard;
    uint64_t *expected; /* the bytes expected from each rank, where sizes are hidden */
    bool *marks;
} inspection;

/* The length of the block that this rank sends to another, or expects from it. It is 0 unless the
 * collective hides its sizes, and on a graph. */
static uint64_t hidden_bytes(const operation *wanted, int other, bool outgoing)
{
    collective kind = wanted->collective;
    const extent *blocks = outgoing && !(wanted->in_place && collective_is_alltoall(kind))
                               ? wanted->input_blocks
                               : wanted->output_blocks;
    if (!collective_hides_sizes(kind) || wanted->graph)
        return 0;
    if (blocks)
        return blocks[other].bytes;
    return other == wanted->root && outgoing == (kind == GATHERV) ? wanted->bytes : 0;
}

/* Adds up the lengths of all edges between two ranks. The call itself compares each edge. */
static void add_edges(inspection *look, const operation *wanted)
{
    edge_list out = wanted->graph->edges[OUTGOING], in = wanted->graph->edges[INCOMING];
    for (const edge *one = out.first; one < out.end; one++)
        look->told[one->peer].bytes_for_you += wanted->input_blocks[one->block].bytes;
    for (const edge *one = in.first; one < in.end; one++)
        look->expected[one->peer] += wanted->output_blocks[one->block].bytes;
}

static bool agree_on_call(const inspection *look, int a, int b)
{
    return memcmp(&look->heard[a].signature, &look->heard[b].signature, sizeof(signature)) == 0;
}

static void list_versions(FILE *text, const inspection *look, int ranks)
{
    enum { MOST_VERSIONS = 4 };
    int shown[MOST_VERSIONS], count = 0;
    for (int rank = 0; rank < ranks && count < MOST_VERSIONS; rank++) {
        bool known = false;
        for (int i = 0; i < count; i++)
            known |= agree_on_call(look, shown[i], rank);
        if (known)
            continue;
        for (int other = 0; other < ranks; other++)
            look->marks[other] = agree_on_call(look, other, rank);
        fprintf(text, "%s%s %s", count ? "; " : "", ranks_text(look->marks, ranks).text,
                signature_text(&look->heard[rank].signature).text);
        shown[count++] = rank;
    }
}

static void compare(coll_team *team, void *context)
{
    inspection *look = context;
    int odd = NOBODY, short_sender = NOBODY;
    for (int rank = 0; !team->failure && rank < team->size; rank++) {
        if (!agree_on_call(look, 0, rank))
            odd = rank;
        if (rank != team->rank && look->heard[rank].bytes_for_you != look->expected[rank])
            short_sender = rank;
    }
    if (odd == NOBODY && short_sender == NOBODY)
        return;
    look->finder = team->rank + 1;
    FILE *text = fmemopen(look->message, sizeof look->message - 1, "w");
    if (!text)
        return;
    fprintf(text, "call %u on %s differs: ", look->call, team->name);
    if (odd != NOBODY)
        list_versions(text, look, team->size);
    else
        fprintf(text, "in %s, rank %d sends %ju bytes to rank %d, which expects %ju",
                collective_names[look->heard->signature.collective], short_sender,
                (uintmax_t)look->heard[short_sender].bytes_for_you, team->rank,
                (uintmax_t)look->expected[short_sender]);
    fclose(text);
    /* Print now, since no rank can fail and end the job before the second exchange. */
    if (odd == NOBODY || team->rank == 0)
        say_last_words("%s", look->message);
}

static void conclude(coll_team *team, void *context)
{
    inspection *look = context;
    if (look->message[0])
        team_end(team, COLL_ERROR_MISMATCH, look->message);
    else if (look->finder)
        team_end(team,
                 fail(COLL_ERROR_MISMATCH, "call %u on %s differs between rank %d and another",
                      look->call, team->name, look->finder - 1),
                 coll_error_message());
    free(look);
}

coll_status check_call(coll_team *team, const operation *wanted)
{
    size_t ranks = (size_t)team->size;
    inspection *look =
        calloc(1, sizeof *look + ranks * (2 * sizeof(claim) + sizeof(uint64_t) + sizeof(bool)));
    if (!look)
        return team_break(team, fail_for_memory());
    look->call = team->user_calls + 1;
    look->told = (claim *)(look + 1);
    look->heard = look->told + ranks;
    look->expected = (uint64_t *)(look->heard + ranks);
    look->marks = (bool *)(look->expected + ranks);
    signature mine = signature_of(wanted, team->size);
    for (int rank = 0; rank < team->size; rank++) {
        look->told[rank] = (claim){mine, hidden_bytes(wanted, rank, true)};
        look->expected[rank] = hidden_bytes(wanted, rank, false);
    }
    if (wanted->graph)
        add_edges(look, wanted);

    call_label label = label_of(wanted->collective, look->call);
    operation exchange = {
        .collective = ALLTOALL, .input = look->told, .output = look->heard, .bytes = sizeof(claim)};
    operation poll = {.collective = ALLREDUCE,
                      .in_place = true,
                      .output = &look->finder,
                      .bytes = sizeof look->finder,
                      .reduction = reduction_predefined(COLL_INT32, COLL_MAX)};
    coll_status status = operation_detach(team, &exchange, label, compare, look);
    if (status == COLL_OK)
        status = operation_detach(team, &poll, label, conclude, look);
    if (status != COLL_OK) {
        wait_for_team(team);
        free(look);
    }
    return status;
}
