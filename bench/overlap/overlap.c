/* How much of a nonblocking allreduce hides behind the program's work, and what a long wait costs.
 * usage: collrun -n 2 overlap_and_wait */
#include "runtime/progress/engine.h"
#include "support/text/output.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CALLS = 21, ROUNDS = 51 };

static coll_team *world;
static double in[MIB / sizeof(double)], out[MIB / sizeof(double)];

static void check(coll_status status)
{
    if (status != COLL_OK) {
        say("%s", coll_error_message());
        exit(1);
    }
}

static double processor_seconds(clockid_t clock)
{
    struct timespec used;
    clock_gettime(clock, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Keeps the core busy, but lets a rank that shares it run too. */
static void work_until(double time)
{
    while (seconds_now() < time)
        sched_yield();
}

/* The slowest rank's median time from a call's start to its end, with `work_seconds` of work in
 * between. */
static double median_call(double work_seconds)
{
    double took[CALLS];
    for (int i = 0; i < CALLS; i++) {
        coll_request *request;
        check(coll_barrier(world));
        double start = seconds_now();
        check(coll_iallreduce(world, in, out, LENGTH(in), COLL_DOUBLE, COLL_SUM, &request));
        /* Even with no work to do, leave the request to the helper thread, so that this measures
         * the helper's own time. */
        while (work_seconds == 0 && !request_is_done(request))
            sched_yield();
        work_until(seconds_now() + work_seconds);
        check(coll_wait(&request));
        took[i] = seconds_now() - start;
    }
    qsort(took, CALLS, sizeof *took, ascending);
    check(coll_allreduce(world, COLL_IN_PLACE, &took[CALLS / 2], 1, COLL_DOUBLE, COLL_MAX));
    return took[CALLS / 2];
}

/* The machine's speed drifts, so each round compares calls made just after each other. */
static void show_overlap(bool prints)
{
    double alone[ROUNDS], hidden[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        alone[round] = median_call(0);
        hidden[round] = 2 - median_call(alone[round]) / alone[round];
    }
    qsort(alone, ROUNDS, sizeof *alone, ascending);
    qsort(hidden, ROUNDS, sizeof *hidden, ascending);
    if (prints)
        printf("1 MiB allreduce: %.0f us alone; %.0f%% hidden behind as much work\n",
               1e6 * alone[ROUNDS / 2], 100 * hidden[ROUNDS / 2]);
}

int main(void)
{
    check(coll_init(&world));
    bool first = coll_team_rank(world) == 0;
    for (size_t i = 0; i < LENGTH(in); i++)
        in[i] = (double)i;
    show_overlap(first);

    sleep(1);
    check(coll_barrier(world));
    double start = seconds_now(), used = processor_seconds(CLOCK_PROCESS_CPUTIME_ID);
    if (!first)
        sleep(1);
    check(coll_barrier(world));
    if (first)
        printf("waiting a second for a late rank: %.1f%% of a core\n",
               100 * (processor_seconds(CLOCK_PROCESS_CPUTIME_ID) - used) /
                   (seconds_now() - start));
    check(coll_finalize());
    return output_finish(0);
}
