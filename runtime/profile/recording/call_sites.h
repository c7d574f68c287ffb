/* Finds where in the program a row's calls are made. observation.c takes the samples, and summary.c
 * reads them. Unwinding the stack takes microseconds, so a call is sampled only once its row has
 * gathered some time, and its site is charged with all of that time. */
#ifndef RUNTIME_PROFILE_RECORDING_CALL_SITES_H
#define RUNTIME_PROFILE_RECORDING_CALL_SITES_H

#include "runtime/profile/recording/ledger.h"

/* Many programs wrap their MPI calls, so the wrapper's caller is kept too. */
enum { SITE_FRAMES = 2, SITES_A_ROW = 3 };

/* A place in code, as an offset into a file. It is the same in all processes, wherever they have
 * loaded the file. */
typedef struct code_place {
    char file[248];
    uint64_t offset;
} code_place;

typedef struct call_site {
    code_place frames[SITE_FRAMES]; /* the innermost first; a missing one has no file name */
    nanoseconds time;               /* 0 if this entry is unused */
} call_site;

/* Returns the time to charge the current call's site with, or 0 if no sample is due. Call it after
 * counting the call, under the ledger's lock. Then pass the time to call_sites_sample, still inside
 * the program's call but without the lock. */
nanoseconds call_sites_take_due(ledger_row *row);
void call_sites_sample(const ledger_row *row, nanoseconds time);

/* Adds a site's time to a row's sites, which stay sorted with the costliest first. */
void call_sites_add(call_site sites[SITES_A_ROW], const call_site *added);

typedef struct site_sample {
    struct {
        const ledger_row *row;
        uintptr_t frames[SITE_FRAMES];
    } key;
    nanoseconds time;
} site_sample;

/* The table of site_sample. The caller holds the ledger's lock. */
const record_table *call_sites_samples(void);
/* Turns a sample's addresses into places. It calls the dynamic loader, so the caller must not hold
 * the ledger's lock. */
call_site call_site_of(const site_sample *sample);

void call_sites_open(void);
void call_sites_close(void);

#endif
