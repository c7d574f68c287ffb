/* Checks that a tool's output was really written. The tools and benchmarks call this once, just
 * before they exit. */
#ifndef SUPPORT_TEXT_OUTPUT_H
#define SUPPORT_TEXT_OUTPUT_H

/* Flushes stdout, and returns the status to exit with. If any output was lost, it says so, and
 * turns a status of 0 into 1. */
int output_finish(int exit_status);

#endif
