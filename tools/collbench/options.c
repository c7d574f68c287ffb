/* collbench's command line. */
#include "tools/collbench/collbench.h"

static const char usage[] =
    "usage: collbench COLLECTIVE[,...]|all [OPTION...]     (under collrun or an MPI's launcher)\n"
    "  -m, --message-size SIZES  MIN:MAX, MIN:MAX:FACTOR, MAX or a list such as 8,100,3K (1:1M)\n"
    "  -a, --algorithms LIST     side by side: configurations such as two_level/method=relay, and\n"
    "                            libcoll, builtin, host, all, variants (libcoll, and host if any)\n"
    "      --form FORM           blocking, nonblocking or persistent\n"
    "  -i, --iterations N        timed calls for each algorithm and size\n"
    "      --seconds S           or else the time for each (0.1)\n"
    "  -x, --warmup N            untimed calls before them\n"
    "      --batches N           batches of calls for each algorithm (11)\n"
    "  -f, --full                also the fastest and slowest rank, and the iterations\n"
    "  -z, --tail-lat            also the 50th, 95th and 99th percentile\n"
    "  -c, --validation          check the result of every call\n"
    "      --osu                 root 0, untouched buffers, and a barrier before each call\n"
    "      --json FILE, --csv FILE, --plot FILE.svg    \"-\" is the standard output\n"
    "      --likwid              mark regions for likwid-perfctr -m\n"
    "      --mpi NAME            openmpi, mpich or none, where the launcher does not tell\n";

enum { FILES = 1, FORM = FILES + FILE_KINDS, SECONDS, BATCHES, OSU, LIKWID, MPI };

static const struct option long_options[] = {{"message-size", 1, 0, 'm'},
                                             {"algorithms", 1, 0, 'a'},
                                             {"form", 1, 0, FORM},
                                             {"iterations", 1, 0, 'i'},
                                             {"seconds", 1, 0, SECONDS},
                                             {"warmup", 1, 0, 'x'},
                                             {"batches", 1, 0, BATCHES},
                                             {"full", 0, 0, 'f'},
                                             {"tail-lat", 0, 0, 'z'},
                                             {"validation", 0, 0, 'c'},
                                             {"osu", 0, 0, OSU},
                                             {"json", 1, 0, FILES + AS_JSON},
                                             {"csv", 1, 0, FILES + AS_CSV},
                                             {"plot", 1, 0, FILES + AS_PLOT},
                                             {"likwid", 0, 0, LIKWID},
                                             {"mpi", 1, 0, MPI},
                                             {0}};

static coll_status read_option(int letter, const char *value, void *context)
{
    options *wanted = context;
    int index;
    switch (letter) {
    case 'm':
        return sizes_parse(value, &wanted->sizes);
    case 'i':
        return argument_number("-i", value, 1, 10000000, &wanted->iterations);
    case 'x':
        return argument_number("-x", value, 0, 10000000, &wanted->warm_ups);
    case BATCHES:
        return argument_number("--batches", value, 1, 1000, &wanted->batches);
    case SECONDS:
        return argument_seconds(value, &wanted->seconds);
    case MPI:
        return mpi_parse(value, &wanted->mpi);
    case FORM:
        if (argument_name("form", value, form_names, FORMS, &index) != COLL_OK)
            return COLL_ERROR_ARGUMENT;
        wanted->form = (form)index;
        break;
    case 'a':
        wanted->algorithms = value;
        break;
    default:
        wanted->full |= letter == 'f';
        wanted->percentiles |= letter == 'z';
        wanted->check |= letter == 'c';
        wanted->as_osu |= letter == OSU;
        wanted->likwid |= letter == LIKWID;
        if (letter < FILES + FILE_KINDS)
            wanted->files[letter - FILES] = value;
    }
    return COLL_OK;
}

coll_status options_read(int argc, char **argv, options *wanted)
{
    *wanted = (options){
        .algorithms = backend_host() ? "libcoll,host" : "libcoll", .batches = 11, .seconds = 0.1};
    sizes_parse("1:1M", &wanted->sizes);
    coll_status status = arguments_read(argc, argv, long_options, usage, read_option, wanted);
    for (int i = optind; status == COLL_OK && i < argc; i++)
        status = argument_collectives(argv[i], &wanted->collectives);
    if (status == COLL_OK && !wanted->collectives)
        return fail(COLL_ERROR_ARGUMENT,
                    "name a collective, as in collbench allreduce; --help says more");
    if (wanted->iterations)
        wanted->batches = fewer(wanted->batches, wanted->iterations);
    return status;
}
