/* collinfo verify: puts algorithms through the verifier. */
#include "algorithms/registry.h"
#include "algorithms/verifier/survey.h"
#include "tools/collinfo/collinfo.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 512 };

typedef struct inquiry {
    const char *algorithm;
    bool ranks[MOST_RANKS + 1];
    int trials, seed;
} inquiry;

enum { ALGORITHM = 1, RANKS, TRIALS, SEED };
static const struct option options[] = {{"algorithm", 1, 0, ALGORITHM},
                                        {"ranks", 1, 0, RANKS},
                                        {"trials", 1, 0, TRIALS},
                                        {"seed", 1, 0, SEED},
                                        {0}};

static coll_status read_ranks(const char *text, inquiry *asked)
{
    char *copy = strdup(text), *rest = copy;
    coll_status status = copy ? COLL_OK : fail_for_memory();
    memset(asked->ranks, 0, sizeof asked->ranks);
    for (char *item; status == COLL_OK && (item = strsep(&rest, ","));) {
        const char *from = strsep(&item, "-:");
        int first, last;
        status = argument_number("--ranks", from, 1, MOST_RANKS, &first);
        if (status == COLL_OK)
            status = argument_number("--ranks", item ? item : from, first, MOST_RANKS, &last);
        while (status == COLL_OK && first <= last)
            asked->ranks[first++] = true;
    }
    free(copy);
    return status;
}

static coll_status read_option(int letter, const char *value, void *context)
{
    inquiry *asked = context;
    if (letter == RANKS)
        return read_ranks(value, asked);
    if (letter == TRIALS)
        return argument_number("--trials", value, 1, 1000000, &asked->trials);
    if (letter == SEED)
        return argument_number("--seed", value, 0, INT_MAX, &asked->seed);
    asked->algorithm = value;
    return COLL_OK;
}

static bool prove(const inquiry *asked, collective kind, const algorithm *tried)
{
    unsigned proved = 0;
    printf("%-22s%-20s", collective_names[kind], tried->name);
    for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
        if (!asked->ranks[ranks])
            continue;
        survey result = survey_algorithm(kind, tried, ranks, asked->trials, (uint64_t)asked->seed);
        if (result.counterexample[0]) {
            printf("WRONG: %s\n", result.counterexample);
            return false;
        }
        proved += result.proved;
    }
    printf("%6u calls proved\n", proved);
    fflush(stdout);
    return true;
}

int verify_algorithms(int argc, char **argv)
{
    inquiry asked = {.trials = PLACEMENTS, .seed = 1};
    unsigned collectives;
    if (read_ranks("1-9,12,16", &asked) != COLL_OK ||
        arguments_read(argc, argv, options, collinfo_usage, read_option, &asked) != COLL_OK ||
        read_collectives(argc, argv, &collectives) != COLL_OK)
        return complain(EXIT_USAGE);
    int right = 0, wrong = 0;
    for (collective kind = 0; kind < COLLECTIVES; kind++) {
        choice only = {0};
        if (!(collectives & 1U << kind) ||
            (asked.algorithm && choice_of_name(kind, asked.algorithm, &only) != COLL_OK))
            continue;
        if (only.host)
            explain_failure("the host's algorithms have no plans to verify");
        for (const registration *entry = NULL; (entry = registry_next(kind, entry));)
            if (!asked.algorithm || entry->algorithm == only.configuration.algorithm)
                ++*(prove(&asked, kind, entry->algorithm) ? &right : &wrong);
    }
    if (!right && !wrong) {
        choice_of_name(collective_for_hints(collectives), asked.algorithm, &(choice){0});
        return complain(EXIT_USAGE);
    }
    printf("%d right, %d wrong\n", right, wrong);
    return wrong ? EXIT_FAULT : 0;
}
