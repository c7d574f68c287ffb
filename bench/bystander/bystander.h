/* The bystander benchmark: MPI programs that do other things besides collectives, to show what
 * libcoll costs them. main.c runs one, and provides the functions below. Each program repeats a
 * step, and marks the section of it that is timed. Rank 0 and the last rank do the work; the others
 * join the collectives. The ranks must share one clock, as test hosts do. */
#ifndef BENCH_BYSTANDER_BYSTANDER_H
#define BENCH_BYSTANDER_BYSTANDER_H

#include "support/basics.h"

#include <mpi.h>

typedef struct program {
    const char *name;
    void (*run)(int variant);
    const char *const *variants; /* ends with NULL */
    int threads;                 /* the thread level that it needs; MPI_THREAD_SINGLE is 0 */
    bool is_reported;            /* it runs with COLL_REPORT */
} program;

/* Each list ends with a program that has no name. */
extern const program waiting_programs[], request_programs[], working_programs[], handle_programs[];

extern int rank, size, last_rank;
/* Holds MPI_STATUSES_IGNORE, since GCC takes MPICH's constant for an array that is too short. */
extern MPI_Status *no_statuses;

/* Accounts for the previous step, and returns whether there is time for another. Collective. */
bool another_step(void);
/* A section lasts from the latest start on any rank to the latest end. */
void section_start(void);
void section_end(void);
/* Starts the section. The last rank first sleeps for so long, which does not count. */
void section_start_late(int microseconds);

/* Ends the job unless the condition holds. */
void require(bool holds, const char *what);
/* Allocates zeroed memory. */
void *allocate(size_t count, size_t bytes) __attribute__((returns_nonnull));

/* Gives the vector values that differ by step and place, for a sum over all ranks. */
void fill_summands(int *values, int count, int step);
void require_sums(const int *sums, int count, int step);

#endif
