/* Runs MPI programs whose other work could suffer from a preloaded libcoll.
 *
 * "bystander" lists the programs, without starting MPI. "bystander NAME SECONDS" runs one for about
 * that long, for bystander.py. The bookkeeping calls PMPI, so that it costs the same with and
 * without libcoll. */
#include "bystander.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int rank, size, last_rank;
MPI_Status *no_statuses = MPI_STATUSES_IGNORE;

enum { START, END, NOW, MARKS };
static double marks[MARKS];

static struct {
    double allowed, since, in_sections;
    int begun, counted;
} steps;

void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "bystander: rank %d expected %s\n", rank, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t bytes)
{
    void *memory = calloc(count, bytes);
    require(memory != NULL, "enough memory");
    return memory;
}

void fill_summands(int *values, int count, int step)
{
    for (int i = 0; i < count; i++)
        values[i] = step + i + rank;
}

void require_sums(const int *sums, int count, int step)
{
    bool right = true;
    for (int i = 0; i < count; i++)
        right &= sums[i] == size * (step + i) + size * (size - 1) / 2;
    require(right, "the sums over all ranks");
}

void section_start(void)
{
    marks[START] = seconds_now();
}

void section_start_late(int microseconds)
{
    if (rank == last_rank)
        usleep((useconds_t)microseconds);
    section_start();
}

void section_end(void)
{
    marks[END] = seconds_now();
}

bool another_step(void)
{
    marks[NOW] = seconds_now();
    PMPI_Allreduce(MPI_IN_PLACE, marks, MARKS, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (steps.begun == 0)
        steps.since = marks[NOW];
    bool goes_on = marks[NOW] - steps.since < steps.allowed;
    /* The first step makes connections and touches pages, so it counts only if it is the only
     * one. */
    if (steps.begun > 1 || !goes_on) {
        steps.in_sections += marks[END] - marks[START];
        steps.counted++;
    }
    steps.begun++;
    return goes_on;
}

static long peak_kib(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    require(status != NULL, "to read /proc/self/status");
    long peak = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            peak = strtol(line + 6, NULL, 10);
    fclose(status);
    return peak;
}

static int run(const program *chosen, int variant, double seconds)
{
    int level;
    if (chosen->is_reported)
        setenv("COLL_REPORT", "bystander.json", true);
    MPI_Init_thread(NULL, NULL, chosen->threads, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    require(size > 1 && seconds > 0, "two ranks or more, and a time above 0");
    last_rank = size - 1;
    steps.allowed = seconds;
    /* Whatever the first collective sets up is no part of a section. */
    MPI_Barrier(MPI_COMM_WORLD);
    chosen->run(variant);
    long peak = peak_kib();
    PMPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("ranks %d step_us %f peak_kib %ld\n", size, 1e6 * steps.in_sections / steps.counted,
               peak);
    return MPI_Finalize();
}

int main(int argc, char **argv)
{
    const program *const lists[] = {waiting_programs, request_programs, working_programs,
                                    handle_programs, NULL};
    for (int list = 0; lists[list]; list++)
        for (const program *one = lists[list]; one->name; one++)
            for (int variant = 0; one->variants[variant]; variant++) {
                char name[64];
                snprintf(name, sizeof name, "%s/%s", one->name, one->variants[variant]);
                if (argc == 1)
                    puts(name);
                else if (argc == 3 && strcmp(argv[1], name) == 0)
                    return run(one, variant, strtod(argv[2], NULL));
            }
    if (argc == 1)
        return 0;
    fputs("usage: bystander NAME SECONDS. Without arguments it lists the names\n", stderr);
    return 2;
}
