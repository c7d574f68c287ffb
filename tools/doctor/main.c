/* collinfo doctor: what libcoll does in a job like this one, and what to change. */
#include "support/text/output.h"
#include "tools/doctor/doctor.h"
#include "tools/measure/backend.h"
#include "tools/measure/options.h"
#include "tools/measure/world.h"

static const char usage[] = "usage: LAUNCHER collinfo doctor [--mpi openmpi|mpich|none]\n"
                            "The MPI is by default that of the launcher.\n";

static coll_status read_option(int letter, const char *value, void *mpi)
{
    (void)letter;
    return mpi_parse(value, mpi);
}

static int examine(const communicator *world)
{
    static examination self;
    self.world = world;
    examine_job(&self);
    bool all_right = world->size == 1 || race_host(&self);
    print_advice(&self);
    return !all_right;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"mpi", 1, 0, 1}, {0}};
    say_as("collinfo");
    const char *mpi = NULL;
    coll_status status = arguments_read(argc, argv, options, usage, read_option, &mpi);
    if (status == COLL_OK && optind < argc)
        status = fail(COLL_ERROR_ARGUMENT, "unexpected \"%s\"", argv[optind]);
    if (status == COLL_OK)
        backend_select(mpi, argv);
    communicator world;
    int code = world_open(&world, status) ? examine(&world) : EXIT_USAGE;
    backend_close();
    return output_finish(code);
}
