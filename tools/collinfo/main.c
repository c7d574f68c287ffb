/* collinfo: shows the machine and the algorithms, checks a table, explains a choice and reads
 * reports. */
#include "tools/collinfo/collinfo.h"

#include "support/settings/site.h"
#include "support/text/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The doctor is a separate program, since it needs the whole runtime, and an MPI where there is
 * one. */
static int hand_over_to_doctor(int argc, char **argv)
{
    (void)argc;
    file_path doctor = installed_path("libexec/colldoctor");
    execv(doctor.text, argv);
    return complain(fail(EXIT_FAULT, "%s: %s", doctor.text, strerror(errno)));
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"topology",   "settings", "check",  "explain",
                                        "algorithms", "verify",   "report", "doctor"};
    static command *const commands[] = {show_topology,  show_settings,      check_tables,
                                        explain_choice, list_algorithms,    verify_algorithms,
                                        show_reports,   hand_over_to_doctor};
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
