/* A rank's side of the script `outage`: sums that go on until something breaks. */
#ifndef TESTS_HARNESS_OUTAGE_H
#define TESTS_HARNESS_OUTAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum { OUTAGE_MOST_ELEMENTS = 100000, OUTAGE_QUIET_ROUNDS = 6 };

static inline size_t outage_count(int round)
{
    return round % 3 == 0 ? 1 : round % 3 == 1 ? 2000 : OUTAGE_MOST_ELEMENTS;
}

/* Writes the pid to /run/KIND.RANK, and returns whether that worked. */
static inline bool outage_leave_note(const char *kind, int rank)
{
    char path[64];
    snprintf(path, sizeof path, "/run/%s.%d", kind, rank);
    FILE *note = fopen(path, "w");
    if (!note)
        return false;
    fprintf(note, "%d\n", getpid());
    return fclose(note) == 0;
}

/* Returns the round's count. */
static inline size_t outage_fill(int64_t *terms, int round, int rank)
{
    if (round == OUTAGE_QUIET_ROUNDS)
        outage_leave_note("busy", rank);
    for (size_t i = 0; i < outage_count(round); i++)
        terms[i] = ((int64_t)i + round + 1) << rank;
    return outage_count(round);
}

static inline bool outage_sums_are_right(const int64_t *sums, int round, int ranks)
{
    for (size_t i = 0; i < outage_count(round); i++)
        if (sums[i] != ((int64_t)i + round + 1) * ((1 << ranks) - 1))
            return false;
    return true;
}

/* So that no survivor learns of the outage from another's exit. */
static inline void outage_await_the_others(int rank)
{
    fflush(stdout);
    outage_leave_note("failed", rank);
    while (access("/run/all_failed", F_OK) != 0)
        usleep(10000);
}

#endif
