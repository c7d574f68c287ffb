/* collbench: the latency of collectives by size and algorithm. */
#include "runtime/teams/team_graph.h"
#include "support/system/whole_file.h"
#include "support/text/output.h"
#include "tools/collbench/collbench.h"
#include "tools/measure/world.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_stdout(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

/* Runs before anything is measured, so that a bad option cannot waste a measurement. */
static coll_status check_options(const options *wanted, const communicator *world)
{
    coll_status status = lineup_check(wanted);
    for (int i = 0; status == COLL_OK && world->rank == 0 && i < FILE_KINDS; i++)
        if (wanted->files[i] && !is_stdout(wanted->files[i]))
            status = whole_file_check(wanted->files[i]);
    size_t longest = wanted->sizes.sizes[wanted->sizes.count - 1];
    for (collective kind = 0; status == COLL_OK && kind < COLLECTIVES; kind++)
        if (wanted->collectives & 1U << kind &&
            exercise_footprint(kind, longest, world->size) > INT_MAX)
            return fail(COLL_ERROR_ARGUMENT,
                        "%s of %s on %d ranks needs a buffer of 2G or more. Lower -m",
                        collective_names[kind], size_text(longest).text, world->size);
    return status;
}

static void run_collective(const options *wanted, const communicator *world, collective kind,
                           results *all)
{
    bool prints = world->rank == 0;
    for (int i = 0; i < FILE_KINDS; i++)
        prints &= !is_stdout(wanted->files[i]);
    if (prints)
        print_title(wanted, world, kind);
    const size_t *sizes = wanted->sizes.sizes;
    for (int i = 0; i < wanted->sizes.count; i++) {
        if (i > 0 && exercise_size(kind, sizes[i]) == exercise_size(kind, sizes[i - 1]))
            continue;
        exercise task = exercise_create(world, kind, sizes[i]);
        int first = all->count;
        lineup_add(wanted, &task, all);
        if (all->count > first)
            measure_rows(wanted, &task, all->rows + first, all->count - first);
        lineup_name_measured(wanted, &task, all->rows + first, all->count - first);
        if (all->count > first && prints)
            print_rows(wanted, all->rows + first, all->count - first, i == 0);
        exercise_free(&task);
    }
}

static void run_on_stencil(const options *wanted, const communicator *world, collective kind,
                           results *all)
{
    int distances[MOST_STENCIL_EDGES], sources[MOST_STENCIL_EDGES],
        destinations[MOST_STENCIL_EDGES];
    int degree = exercise_stencil(world->size, distances);
    for (int i = 0; i < degree; i++) {
        sources[i] = (world->rank + world->size - distances[i]) % world->size;
        destinations[i] = (world->rank + distances[i]) % world->size;
    }
    communicator stencil = backend_graph(world, degree, sources, destinations);
    must(stencil.team->graph ? team_learn_crossings(stencil.team) : fail_for_memory());
    run_collective(wanted, &stencil, kind, all);
    backend_free(&stencil);
}

static coll_status conclude(const options *wanted, const communicator *world, const results *all)
{
    static results_writer *const writers[FILE_KINDS] = {write_json, write_csv, write_plot};
    coll_status status = COLL_OK;
    for (int i = 0; i < FILE_KINDS; i++) {
        whole_file out;
        if (is_stdout(wanted->files[i])) {
            writers[i](stdout, wanted, world, all);
        } else if (wanted->files[i]) {
            writers[i](needed(whole_file_begin(&out)), wanted, world, all);
            if (whole_file_save(&out, wanted->files[i]) != COLL_OK)
                status = COLL_ERROR_SYSTEM;
        }
    }
    for (int i = 0; i < all->count; i++)
        if (all->rows[i].wrong)
            return fail(COLL_ERROR_MISMATCH, "%s of %zu bytes by %s gave a wrong result",
                        collective_names[all->rows[i].kind], all->rows[i].bytes,
                        all->rows[i].ran.text);
    return status;
}

static int run(options *wanted, const communicator *world)
{
    const char *lacking = wanted->likwid ? markers_open() : NULL;
    if (lacking && world->rank == 0)
        say("%s; going on without counters", lacking);
    wanted->likwid &= !lacking;
    results all = {0};
    for (collective kind = 0; kind < COLLECTIVES; kind++)
        if (wanted->collectives & 1U << kind)
            (collective_runs_on_graph(kind) ? run_on_stencil : run_collective)(wanted, world, kind,
                                                                               &all);
    if (wanted->likwid)
        markers_close();
    bool done =
        communicator_succeeded(world, world->rank == 0 ? conclude(wanted, world, &all) : COLL_OK);
    free(all.rows);
    return !done;
}

int main(int argc, char **argv)
{
    say_as("collbench");
    options wanted;
    coll_status status = options_read(argc, argv, &wanted);
    if (status == COLL_OK)
        backend_select(wanted.mpi, argv);
    communicator world;
    bool ready = world_open(&world, status) &&
                 communicator_succeeded(&world, check_options(&wanted, &world));
    int code = ready ? run(&wanted, &world) : EXIT_USAGE;
    backend_close();
    return output_finish(code);
}
