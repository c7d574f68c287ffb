#include "support/text/output.h"

#include "support/status.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int output_finish(int exit_status)
{
    if (fflush(stdout) != 0)
        say("cannot write to stdout: %s", strerror(errno));
    else if (ferror(stdout)) /* errno no longer has the reason */
        say("cannot write to stdout; the output is incomplete");
    else
        return exit_status;
    return exit_status ? exit_status : EXIT_FAILURE;
}
