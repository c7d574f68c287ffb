/* collinfo: shows the machine and the algorithms, checks a table, explains a choice and reads
 * reports. */
#include "tools/collinfo/collinfo.h"

#include "support/output.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static const char *const names[] = {"topology",   "settings", "check", "explain",
                                        "algorithms", "verify",   "report"};
    static command *const commands[] = {show_topology,  show_settings,   check_tables,
                                        explain_choice, list_algorithms, verify_algorithms,
                                        show_reports};
    say_as("collinfo");
    if (argc < 2 || (argv[1][0] == '-' && read_words(argc, argv, 0) == COLL_OK)) {
        fputs(collinfo_usage, stderr);
        return EXIT_USAGE;
    }
    int index;
    if (argv[1][0] == '-' ||
        argument_name("command", argv[1], names, LENGTH(names), &index) != COLL_OK)
        return complain(EXIT_USAGE);
    return output_finish(commands[index](argc - 1, argv + 1));
}
