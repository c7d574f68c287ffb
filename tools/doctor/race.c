/* Times a few common calls, alternating between libcoll and the host. */
#include "support/text/text.h"
#include "tools/doctor/doctor.h"
#include "tools/measure/batch.h"
#include "tools/measure/statistics.h"

#include <stdio.h>

enum { TURNS = 7 };
#define TURN_SECONDS 0.02
#define MOST_SECONDS 20.0
#define LARGEST_BUFFER (64 * MIB)
#define CLEARLY_SLOWER 1.25

static const struct {
    collective kind;
    size_t bytes;
} calls[] = {{BARRIER, 0}, {ALLREDUCE, 8},    {ALLREDUCE, 64 * KIB}, {ALLREDUCE, MIB},
             {BCAST, 8},   {BCAST, 64 * KIB}, {ALLGATHER, KIB},      {ALLTOALL, KIB}};

typedef struct lap_times {
    double seconds[2]; /* libcoll's, then the host's */
    bool is_wrong;
} lap_times;

static lap_times time_sides(const exercise *task, int sides, double deadline)
{
    batch batches[] = {{.form = BLOCKING}, {.choice.host = true, .form = BLOCKING}};
    lap_times found = {0};
    for (int side = 0; side < sides; side++) {
        timing probe = batch_probe(task, batches[side]);
        found.is_wrong |= probe.wrong;
        batches[side].calls = batch_calls_within(task, probe.lap, TURN_SECONDS);
    }
    double figures[2][TURNS];
    size_t turns = 0;
    do {
        for (int side = 0; side < sides; side++)
            figures[side][turns] = batch_run(task, &batches[side]).slowest;
    } while (++turns < TURNS && communicator_clock(task->comm) < deadline);
    for (int side = 0; side < sides; side++)
        found.seconds[side] = median(figures[side], turns);
    return found;
}

bool race_host(examination *self)
{
    const communicator *world = self->world;
    bool has_host = backend_host(), prints = world->rank == 0, all_right = true;
    int slower = 0;
    if (prints)
        printf("\n%-12s%8s%14s%s\n", "call", "bytes", "libcoll, us",
               has_host ? "       MPI, us  speed-up" : "");
    double deadline = communicator_clock(world) + MOST_SECONDS;
    for (size_t i = 0; i < LENGTH(calls) && communicator_clock(world) < deadline; i++) {
        if (exercise_footprint(calls[i].kind, calls[i].bytes, world->size) > LARGEST_BUFFER)
            continue;
        exercise task = exercise_create(world, calls[i].kind, calls[i].bytes);
        lap_times times = time_sides(&task, 1 + has_host, deadline);
        exercise_free(&task);
        all_right &= !times.is_wrong;
        slower += has_host && times.seconds[0] > CLEARLY_SLOWER * times.seconds[1];
        if (!prints)
            continue;
        printf("%-12s%8s%14.1f", collective_names[calls[i].kind], size_text(calls[i].bytes).text,
               times.seconds[0] * 1e6);
        if (has_host)
            printf("%14.1f%10.2f", times.seconds[1] * 1e6, times.seconds[1] / times.seconds[0]);
        puts(times.is_wrong ? "  WRONG RESULT" : "");
    }
    if (slower)
        advise(self,
               "The MPI is clearly faster in %d of these calls. Run colltune like this job, and "
               "make its table the site's.",
               slower);
    if (!all_right)
        advise(
            self,
            "A result was wrong. Keep libcoll off here until \"collbench --validation\" passes.");
    return all_right;
}
