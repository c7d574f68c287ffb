/* Compares libcoll's own choice with every forced algorithm and method, on simulated wide nodes. */
#include "algorithms/registry.h"
#include "call.h"
#include "support/text/output.h"
#include "tools/common/arguments.h"
#include "topology/described.h"
#include "tuning/candidates.h"
#include "tuning/decision.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In a set share of each machine's cells, some choice on measuring's short list must be within
 * NEAR_THE_BEST of the best. The first choice may be further off, but its mean has a limit too. */
#define NEAR_THE_BEST 1.1
#define SHARE_WANTED 0.9
#define MEAN_WANTED 1.2
/* Sizes grow by a factor of 4. They end at LONGEST, or where a rank's or a root's blocks would pass
 * their limit. */
#define LONGEST (8 * MIB)
#define MOST_BLOCK_BYTES (32 * MIB)
#define MOST_ROOT_BYTES (256 * MIB)

static const char usage[] =
    "usage: node_simulation [OPTION...]\n"
    "  --machine NAME       epyc-64, epyc-128, epyc-256, xeon-64, xeon-128 or xeon-256 (all)\n"
    "  --collectives LIST   such as allreduce,bcast (all)\n"
    "  --seed N             moves sizes off the powers of two, and picks roots and blocks (1).\n"
    "                       With 0, sizes stay on them\n"
    "  --rivals FACTOR      also lists all that come within this factor of the best\n"
    "The exit status is 1 unless the short list comes within 10% of the best in 90% of each\n"
    "machine's cells, and the first choice within 20% on average.\n";

typedef struct options {
    int machine; /* or NOBODY for all */
    unsigned collectives;
    int seed, rivals;
} options;

typedef struct score {
    int cells, near;
    double log_sum, worst;
} score;

enum { MACHINE = 1, COLLECTIVE_LIST, SEED, RIVALS };

static coll_status read_option(int letter, const char *value, void *context)
{
    options *wanted = context;
    const char *names[MACHINES];
    for (int i = 0; i < MACHINES; i++)
        names[i] = machines[i].name;
    switch (letter) {
    case MACHINE:
        return argument_name("machine", value, names, MACHINES, &wanted->machine);
    case COLLECTIVE_LIST:
        return argument_collectives(value, &wanted->collectives);
    case SEED:
        return argument_number("--seed", value, 0, INT32_MAX, &wanted->seed);
    default:
        return argument_number("--rivals", value, 1, 1000, &wanted->rivals);
    }
}

static void must(coll_status status)
{
    if (status != COLL_OK) {
        say("%s", coll_error_message());
        exit(2);
    }
}

/* Every algorithm with every method that accepts the work, whatever the cost model thinks. */
static void list_forced(const workload *work, candidates *list)
{
    for (const registration *entry = NULL; (entry = registry_next(work->collective, entry));) {
        unsigned methods = entry->algorithm->methods ? entry->algorithm->methods : 1;
        for (configuration how = {entry->algorithm}; how.method < METHODS; how.method++)
            if (methods & 1U << how.method && !configuration_refusal(&how, work))
                candidates_add(list, &(choice){how});
    }
}

static void play_cell(const options *wanted, const policy *rules, const simulated_call *call,
                      size_t bytes, score *sum)
{
    workload work = workload_of(call->shapes, call->resources);
    candidates list = {.choices = {decide(rules, &work, (steering){0}).choice}, .count = 1};
    candidates_add_likeliest(&list, rules, &work);
    int short_list = list.count;
    list_forced(&work, &list);
    double seconds[MOST_CANDIDATES] = {0};
    int best = 0, settled = 0;
    for (int i = 0; i < list.count; i++) {
        double limit = i ? seconds[best] * more(1, wanted->rivals) : INFINITY;
        seconds[i] = simulated_call_seconds(call, &list.choices[i].configuration, limit);
        best = seconds[i] < seconds[best] ? i : best;
        settled = i < short_list ? best : settled;
    }
    printf("%-21s%9zu%11.2f%6.2f  %-30s %s\n", collective_names[work.collective], bytes,
           1e6 * seconds[0], seconds[0] / seconds[best], choice_text(&list.choices[0]).text,
           best ? choice_text(&list.choices[best]).text : "");
    for (int i = 1; wanted->rivals && i < list.count; i++)
        if (seconds[i] <= seconds[best] * wanted->rivals)
            printf("%41.2f%6.2f  %s\n", 1e6 * seconds[i], seconds[i] / seconds[best],
                   choice_text(&list.choices[i]).text);
    sum->cells++;
    sum->near += seconds[settled] <= NEAR_THE_BEST * seconds[best];
    sum->log_sum += log(seconds[0] / seconds[best]);
    sum->worst = fmax(sum->worst, seconds[0] / seconds[best]);
}

static size_t longest_size(collective kind, int ranks)
{
    if (!collective_has_blocks(kind))
        return kind == BARRIER ? 8 : LONGEST;
    return (collective_has_root(kind) ? MOST_ROOT_BYTES : MOST_BLOCK_BYTES) / (size_t)ranks;
}

static void play_collective(const options *wanted, const policy *rules, simulated_call *call,
                            collective kind, score *sum)
{
    size_t longest = longest_size(kind, call->resources.layout->size);
    for (size_t power = 8; power <= longest; power *= 4) {
        uint64_t seed = hash_word(hash_word(hash_word(1, (uint64_t)wanted->seed), kind), power);
        /* A seed picks a size anywhere above the previous one, so that over the seeds all sizes
         * come up. */
        double factor = wanted->seed ? pow(4, -(double)(seed % 1000) / 1000) : 1;
        size_t bytes = kind == BARRIER ? 0 : round_up((size_t)ceil((double)power * factor), 8);
        simulated_call_set(call, kind, bytes, seed);
        play_cell(wanted, rules, call, bytes, sum);
    }
}

static bool play_machine(const options *wanted, const policy *rules, const machine *played)
{
    locality *cores;
    int count;
    must(described_cores(played->topology, &cores, &count));
    layout *team = layout_create(cores, NULL, count);
    simulated_call *call = malloc(sizeof *call);
    if (!team || !call)
        abort();
    call->hardware = played->hardware;
    call->resources = (resources){team, USUAL_SLOT_LIMIT, true};
    printf("%s: %s\n%-21s%9s%11s%6s  %-30s %s\n", played->name, played->topology, "collective",
           "bytes", "us", "ratio", "libcoll's choice", "the best, if another");
    score sum = {0};
    for (collective kind = 0; kind < DENSE_COLLECTIVES; kind++)
        if (wanted->collectives & 1U << kind)
            play_collective(wanted, rules, call, kind, &sum);
    printf("%s: the short list is within 10%% of the best in %d of %d cells (%.0f%%). The first "
           "choice: mean %.3f, worst %.2f\n\n",
           played->name, sum.near, sum.cells, 100.0 * sum.near / sum.cells,
           exp(sum.log_sum / sum.cells), sum.worst);
    free(call);
    layout_release(team);
    free(cores);
    return sum.near >= SHARE_WANTED * sum.cells && exp(sum.log_sum / sum.cells) <= MEAN_WANTED;
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"machine", 1, 0, MACHINE},
                                          {"collectives", 1, 0, COLLECTIVE_LIST},
                                          {"seed", 1, 0, SEED},
                                          {"rivals", 1, 0, RIVALS},
                                          {0}};
    say_as("node_simulation");
    options wanted = {.machine = NOBODY, .seed = 1};
    must(arguments_read(argc, argv, known, usage, read_option, &wanted));
    if (optind < argc)
        must(
            fail(COLL_ERROR_ARGUMENT, "unexpected \"%s\"; --help lists the options", argv[optind]));
    if (!wanted.collectives)
        wanted.collectives = ALL_COLLECTIVES;
    settings given;
    policy rules;
    must(settings_read(&given));
    must(policy_load(&given, NULL, false, &rules));
    bool good = true;
    for (int i = 0; i < MACHINES; i++)
        if (wanted.machine == NOBODY || wanted.machine == i)
            good &= play_machine(&wanted, &rules, &machines[i]);
    policy_free(&rules);
    return output_finish(!good);
}
