/* What collinfo's commands share in reading their words. */
#include "tools/collinfo/collinfo.h"

#include <stdio.h>

const char collinfo_usage[] =
    "usage: collinfo COMMAND\n"
    "  doctor [--mpi NAME]       under a launcher: what libcoll does there, and what to change\n"
    "  topology                  this machine or, under a launcher, where each rank runs\n"
    "  settings                  the COLL_* variables, their values, and where each is from\n"
    "  report FILE|FOLDER...     saved reports again; a folder's are summed up, with core-hours\n"
    "      --all, --summary, --html FILE   all rows; only the sums; a page in place of text\n"
    "      --csv                 a line for each job, in place of text\n"
    "  check FILE...             tables' faults, and rules that can never match\n"
    "  explain COLLECTIVE        the choice for a call, its reason, and why the others lost\n"
    "  algorithms [COLLECTIVE]   the algorithms, with their aliases and their costs for a call\n"
    "      --bytes SIZE, --nodes N, --ppn N, --crowded, --tcp, --noncommutative, --no-mpi   the "
    "call\n"
    "      --topology MACHINE    each node: here, an XML file from lstopo, or hwloc's synthetic "
    "form\n"
    "  verify [COLLECTIVE]       proves the algorithms right, or prints a counter-example\n"
    "      --algorithm NAME, --ranks LIST (1-9,12,16), --trials N (7), --seed N\n";

int complain(int status)
{
    fflush(stdout);
    say("%s", coll_error_message());
    return status;
}

coll_status read_words(int argc, char **argv, int most)
{
    coll_status status =
        arguments_read(argc, argv, &(struct option){0}, collinfo_usage, NULL, NULL);
    if (status == COLL_OK && argc - optind > most)
        return fail(COLL_ERROR_ARGUMENT, "unexpected \"%s\"; --help lists the commands",
                    argv[optind + most]);
    return status;
}

coll_status read_collectives(int argc, char **argv, unsigned *set)
{
    coll_status status = COLL_OK;
    *set = optind == argc ? ALL_COLLECTIVES : 0;
    for (int i = optind; status == COLL_OK && i < argc; i++)
        status = argument_collectives(argv[i], set);
    return status;
}
