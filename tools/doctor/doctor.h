/* The parts of "collinfo doctor", which runs as a job and says what libcoll does there. main.c
 * calls examine_job and race_host on all ranks together. Findings are printed at once, and advice
 * is collected for the end; only rank 0 prints. */
#ifndef TOOLS_DOCTOR_DOCTOR_H
#define TOOLS_DOCTOR_DOCTOR_H

#include "tools/measure/communicator.h"

enum { MOST_ADVICE = 16 };

typedef struct examination {
    const communicator *world;
    char advice[MOST_ADVICE][MESSAGE_BYTES];
    int advice_count;
} examination;

void print_finding(const examination *self, const char *topic, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void advise(examination *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void print_advice(const examination *self);

void examine_job(examination *self);
/* Times a few common calls on libcoll and on the host MPI, if any. Returns false after a wrong
 * result. */
bool race_host(examination *self);

#endif
