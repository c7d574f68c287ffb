/* Where in the program a row's calls are made. Unwinding the stack takes microseconds, so a call is
 * sampled only once its row has taken some time, and its site is charged with all of that. */
#ifndef RUNTIME_PROFILE_RECORDING_CALL_SITES_H
#define RUNTIME_PROFILE_RECORDING_CALL_SITES_H

#include "runtime/profile/recording/ledger.h"

/* Many programs wrap their MPI calls, so the wrapper's caller is kept too. */
enum { SITE_FRAMES = 2, SITES_A_ROW = 3 };

/* The same in all processes, wherever they have loaded the file. */
typedef struct code_place {
    char file[248];
    uint64_t offset;
} code_place;

typedef struct call_site {
    code_place frames[SITE_FRAMES]; /* the innermost first. One that is missing has no file */
    nanoseconds time;               /* 0 for no site */
} call_site;

/* Under the ledger's lock, after a call is counted. Returns the time to charge its site with, if
 * any. The next function does that, from inside the call and without the lock. */
nanoseconds call_sites_take_due(ledger_row *row);
void call_sites_sample(const ledger_row *row, nanoseconds time);

/* Keeps the costliest first. */
void call_sites_add(call_site sites[SITES_A_ROW], const call_site *added);

typedef struct site_sample {
    struct {
        const ledger_row *row;
        uintptr_t frames[SITE_FRAMES];
    } key;
    nanoseconds time;
} site_sample;

/* Under the ledger's lock. */
const record_table *call_sites_samples(void);
/* Without it, since this asks the dynamic loader. */
call_site call_site_of(const site_sample *sample);

void call_sites_open(void);
void call_sites_close(void);

#endif
