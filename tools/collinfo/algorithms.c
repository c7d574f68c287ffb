/* collinfo algorithms: the registry, with each algorithm's declared cost for a call. */
#include "algorithms/build.h"
#include "algorithms/registry.h"
#include "tools/collinfo/collinfo.h"

#include <stdio.h>

static void print_notes(const registration *entry)
{
    const algorithm *listed = entry->algorithm;
    for (int i = 0; i < MOST_ALIASES && entry->aliases[i]; i++)
        printf("%s%s", i ? ", " : "  also named ", entry->aliases[i]);
    if (listed->takes_radix)
        fputs("  takes a radix", stdout);
    if (listed->needs_commutative)
        fputs("  needs a commutative operation", stdout);
    const char *before = "  methods ";
    for (method way = METHOD_AUTOMATIC + 1; way < METHODS; way++) {
        if (algorithm_has_method(listed, way)) {
            printf("%s%s", before, method_names[way]);
            before = ", ";
        }
    }
    putchar('\n');
}

static void list_collective(const policy *rules, const workload *work)
{
    printf("\n%-22s%8s%8s%14s\n", collective_names[work->collective], "rounds", "burst", "bytes");
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        configuration how = {.algorithm = entry->algorithm};
        printf("  %-20s", how.algorithm->name);
        if (configuration_refusal(&how, work)) {
            printf("%8s%8s%14s", "-", "-", "-");
        } else {
            how = configuration_complete(rules, how, work);
            cost declared = configuration_cost(&how, work);
            printf("%8.0f%8.0f%14.0f", declared.rounds, declared.burst, declared.bytes);
        }
        print_notes(entry);
    }
}

int list_algorithms(int argc, char **argv)
{
    model_team team = {.nodes = 16, .ranks_per_node = 1, .bytes = KIB};
    unsigned collectives;
    policy rules;
    bool ready = model_team_read(argc, argv, &team) == COLL_OK &&
                 read_collectives(argc, argv, &collectives) == COLL_OK &&
                 policy_load(&(settings){0}, NULL, false, &rules) == COLL_OK;
    if (ready) {
        printf("Costs for %zu bytes on %d x %d ranks: the longest chain of messages, the messages\n"
               "that a rank sends at once, and the bytes along the chain.\n",
               team.bytes, team.nodes, team.ranks_per_node);
        for (collective kind = 0; kind < COLLECTIVES; kind++) {
            workload work = model_workload(&team, kind);
            if (collectives & 1U << kind)
                list_collective(&rules, &work);
        }
        policy_free(&rules);
    }
    model_team_free(&team);
    return ready ? 0 : complain(EXIT_USAGE);
}
