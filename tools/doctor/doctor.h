/* The parts of "collinfo doctor". All ranks call them together, and rank 0 prints. */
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
/* Returns false after a wrong result. */
bool race_host(examination *self);

#endif
