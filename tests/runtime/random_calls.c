/* Random sequences of real collectives, in all three forms, checked against plain arithmetic.
 * usage: random_calls SEED SWEEPS MOST_BYTES
 * Each sweep runs every algorithm of every collective, and the tables' choice, on the world and on
 * a random part of it, with random parameters. */
#include "algorithms/registry.h"
#include "harness/expect.h"
#include "harness/random.h"
#include "runtime/model.h"
#include "runtime/teams/team.h"

enum { MOST_OUTSTANDING = 5 };

typedef struct pending {
    model call;
    coll_request *request;
} pending;

static pending outstanding[MOST_OUTSTANDING];
static int outstanding_count;
static size_t most_bytes;

/* Each rank takes its requests in its own order, and half of the ranks poll. */
static void finish_outstanding(int rank)
{
    for (int i = 0; i < outstanding_count; i++) {
        pending *one = &outstanding[(i + rank) % outstanding_count];
        for (int done = 0, polls = 0; rank % 2 && !done && polls < 50; polls++)
            MUST(coll_test(&one->request, &done));
        MUST(coll_wait(&one->request));
        EXPECT(!one->request);
        model_check(&one->call);
        model_free(&one->call);
    }
    outstanding_count = 0;
}

static void run_persistent(model *call)
{
    coll_request *request;
    MUST(model_submit(call, PERSISTENT, &request));
    for (int round = 0; round < 2; round++) {
        model_fill(call);
        MUST(coll_start(request));
        MUST(coll_wait(&request));
        model_check(call);
    }
    MUST(coll_request_free(&request));
}

static void run_one(coll_team *team, collective kind, uint64_t *seed)
{
    model call = model_draw(team, kind, most_bytes, seed);
    int way = random_below(seed, 8);
    model_fill(&call);
    if (way < 3) {
        if (outstanding_count == MOST_OUTSTANDING)
            finish_outstanding(call.rank);
        outstanding[outstanding_count].call = call;
        MUST(model_submit(&call, NONBLOCKING, &outstanding[outstanding_count++].request));
        return;
    }
    if (way == 3) {
        run_persistent(&call);
    } else {
        MUST(model_submit(&call, BLOCKING, NULL));
        model_check(&call);
    }
    model_free(&call);
}

static choice vary(collective kind, const algorithm *tried, method way, uint64_t *seed)
{
    choice varied = {.configuration = {.algorithm = tried, .method = way}};
    varied.configuration.radix = tried->takes_radix ? random_below(seed, 5) : 0;
    varied.configuration.segment =
        random_below(seed, 2) ? most_bytes / 64 + (size_t)random_below(seed, 1000) : 0;
    for (const registration *entry = NULL; tried->methods && (entry = registry_next(kind, entry));)
        if (!entry->algorithm->methods && random_below(seed, 4) == 0)
            varied.configuration.network = entry->algorithm;
    return varied;
}

static void sweep(coll_team *team, uint64_t seed)
{
    for (collective kind = 0; kind < DENSE_COLLECTIVES; kind++) {
        for (const registration *entry = NULL; (entry = registry_next(kind, entry));) {
            for (method way = 0; way < METHODS; way++) {
                if (way != METHOD_AUTOMATIC && !(entry->algorithm->methods & 1U << way))
                    continue;
                choice varied = vary(kind, entry->algorithm, way, &seed);
                MUST(team_prefer(team, kind, &varied));
                run_one(team, kind, &seed);
            }
        }
        MUST(team_prefer(team, kind, NULL));
        for (int i = 0; i < 3; i++)
            run_one(team, (collective)random_below(&seed, kind + 1), &seed);
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc == 4);
    uint64_t seed = strtoull(argv[1], NULL, 10);
    most_bytes = strtoull(argv[3], NULL, 10);
    coll_team *world, *part;
    MUST(coll_init(&world));
    int rank = coll_team_rank(world);
    EXPECT(coll_team_size(world) <= MOST_RANKS);
    model_set_up();
    for (long sweeps = strtol(argv[2], NULL, 10); sweeps > 0; sweeps--) {
        uint64_t own = random_next(&seed) + (uint64_t)rank;
        MUST(coll_team_split(world, random_below(&own, 6) / 2 - (rank == 4), random_below(&own, 4),
                             &part));
        sweep(world, random_next(&seed));
        uint64_t part_seed = random_next(&seed);
        if (part)
            sweep(part, part_seed);
        MUST(coll_team_free(part));
        finish_outstanding(rank);
    }
    MUST(coll_finalize());
    if (rank == 0)
        puts("all right");
    return 0;
}
