/* What the built-in choices cost on teams larger than the machine at hand, worked out from their
 * plans: the time and memory to build them, and the cache lines that move inside one wide node. */
#include "algorithms/registry.h"
#include "algorithms/verifier/trial.h"
#include "support/text/output.h"
#include "tuning/decision.h"

#include <stdio.h>
#include <stdlib.h>

enum { RANKS_PER_NODE = 50, REPEATS = 5 };

static const collective shown[] = {
    BARRIER, BCAST, ALLREDUCE, SCAN, GATHER, ALLGATHER, REDUCE_SCATTER_BLOCK, ALLTOALL};

static void time_plan(const policy *rules, const layout *team, collective kind, size_t bytes)
{
    shape call = {.collective = kind,
                  .commutative = true,
                  .bytes = kind == BARRIER ? 0 : bytes,
                  .element = collective_reduces(kind) ? 8 : 1};
    resources where = {team, USUAL_SLOT_LIMIT, true};
    double least = 1e9;
    size_t plan_size = 0;
    decision made;
    for (int i = 0; i < REPEATS; i++) {
        double start = seconds_now();
        workload work = workload_of(&call, where);
        made = decide(rules, &work, (steering){0});
        plan *built = plan_build(&call, where, &made.choice.configuration, team->size / 2);
        double took = seconds_now() - start;
        least = took < least ? took : least;
        plan_size = built ? plan_bytes(built) : 0;
        free(built);
    }
    printf("%8d %-21s %5s %12.1f %12zu  %s\n", team->size, collective_names[kind],
           size_text(call.bytes).text, 1e6 * least, plan_size, choice_text(&made.choice).text);
}

static void show_growth(const policy *rules, int ranks)
{
    locality *localities = calloc((size_t)ranks, sizeof *localities);
    for (int rank = 0; localities && rank < ranks; rank++)
        localities[rank].node = (uint64_t)(rank / RANKS_PER_NODE);
    double start = seconds_now();
    layout *team = localities ? layout_create(localities, NULL, ranks) : NULL;
    if (!team)
        abort();
    printf("%8d %-21s %5s %12.1f\n", ranks, "the team's layout", "", 1e6 * (seconds_now() - start));
    for (size_t i = 0; i < LENGTH(shown); i++)
        time_plan(rules, team, shown[i], 8);
    time_plan(rules, team, ALLREDUCE, 256 * MIB);
    layout_release(team);
    free(localities);
}

static uint64_t lines_moved(const policy *rules, collective kind, int ranks, size_t bytes)
{
    trial wanted = {.collective = kind,
                    .configuration.algorithm = registry_find(kind, "binomial"),
                    .ranks = ranks,
                    .placement = PLACED_ON_A_SPLIT_NODE,
                    .commutative = true,
                    .single_copy = true,
                    .element = 8,
                    .count = bytes / 8,
                    .slot_limit = USUAL_SLOT_LIMIT};
    trial_plans ready = trial_plans_of(&wanted);
    wanted.configuration = decide(rules, &ready.work, (steering){0}).choice.configuration;
    trial_plans_free(&ready);
    ready = trial_plans_of(&wanted);
    uint64_t lines = verify_plans(ready.shapes, ready.plans, ready.resources).shared_lines;
    trial_plans_free(&ready);
    return lines;
}

static void show_wide_node(const policy *rules, collective kind, size_t bytes)
{
    printf("%-21s %5s", collective_names[kind], size_text(kind == BARRIER ? 0 : bytes).text);
    for (int ranks = 16; ranks <= 128; ranks *= 2)
        printf(" %10ju", (uintmax_t)lines_moved(rules, kind, ranks, bytes));
    putchar('\n');
}

int main(void)
{
    policy rules;
    if (policy_load(&(settings){0}, NULL, false, &rules) != COLL_OK) {
        say("%s", coll_error_message());
        return 1;
    }
    printf("Deciding and building the plan of a node's leader, %d ranks a node\n%8s %-21s %5s %12s "
           "%12s  %s\n",
           RANKS_PER_NODE, "ranks", "collective", "bytes", "us", "plan bytes", "algorithm");
    for (int ranks = 1000; ranks <= 100000; ranks *= 10)
        show_growth(&rules, ranks);
    printf("\nCache lines that ranks take from each other in one call, on one node of four "
           "caches\n%-27s %10d %10d %10d %10d\n",
           "ranks", 16, 32, 64, 128);
    for (size_t i = 0; i < LENGTH(shown); i++)
        show_wide_node(&rules, shown[i], 8);
    show_wide_node(&rules, BCAST, MIB);
    show_wide_node(&rules, ALLREDUCE, MIB);
    policy_free(&rules);
    return output_finish(0);
}
