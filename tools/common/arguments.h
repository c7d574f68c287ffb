/* Parses the command lines of collinfo, collbench and colltune, on top of getopt_long. A function
 * that fails leaves its message in coll_error_message() for the caller to print, so that only one
 * rank of a job need do so. */
#ifndef TOOLS_COMMON_ARGUMENTS_H
#define TOOLS_COMMON_ARGUMENTS_H

#include "tuning/choice.h"

#include <getopt.h>

typedef coll_status option_reader(int letter, const char *value, void *context);

/* Calls `read` for each option. An option whose `val` is a letter has that short form too. The
 * other words are left from argv[optind] on. --help prints the usage, --version the version, and
 * both exit. */
coll_status arguments_read(int argc, char **argv, const struct option *options, const char *usage,
                           option_reader *read, void *context);
coll_status argument_number(const char *option, const char *text, int least, int most, int *number);
coll_status argument_seconds(const char *text, double *seconds);
coll_status argument_name(const char *what, const char *text, const char *const *names, int count,
                          int *index);
/* Adds "allreduce,bcast" or "all" to a set, which has a bit for each collective. */
coll_status argument_collectives(const char *text, unsigned *set);

#define ALL_COLLECTIVES ((1U << COLLECTIVES) - 1)
#define ALL_DENSE_COLLECTIVES ((1U << DENSE_COLLECTIVES) - 1)

/* Picks the collective of a set with whose algorithms a misspelt name is compared. It avoids the
 * neighbourhood collectives, which have few. */
static inline collective collective_for_hints(unsigned set)
{
    return (collective)(31 - __builtin_clz(set & ALL_DENSE_COLLECTIVES ? set & ALL_DENSE_COLLECTIVES
                                                                       : set));
}

#endif
