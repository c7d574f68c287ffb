/* The shared heap's books: which runs of its pages are in use. A free run is *dirty* while it still
 * has memory, and *clean* once that has gone back to the system, so that it reads as zeros. The
 * caller locks. */
#ifndef HEAP_RUNS_H
#define HEAP_RUNS_H

#include "support/basics.h"

typedef uint32_t page_number;

typedef enum run_state { RUN_DIRTY, RUN_CLEAN, RUN_IN_USE } run_state;

/* A run has this in its first and in its last page's tag. Only the first has the links. */
typedef struct page_tag {
    page_number pages;
    run_state state;
    page_number next, previous; /* among the free runs of its state and bin; or 0 */
} page_tag;

enum { RUN_BINS = 128 };

/* Page 0 is never given out, so that it can stand for none. */
typedef struct page_runs {
    page_tag *tags;
    page_number end; /* of the last run */
    page_number bins[RUN_IN_USE][RUN_BINS];
    size_t dirty_pages;
} page_runs;

/* Adds so many clean pages at the end. Their tags must be writable. */
void runs_extend(page_runs *all, page_number pages);
/* Returns the first page of a run that is then in use, or 0 if no free run of that state is long
 * enough. */
page_number runs_take(page_runs *all, page_number pages, run_state from);
/* The same for the longest dirty run, more or less. */
page_number runs_take_longest_dirty(page_runs *all);
void runs_release(page_runs *all, page_number first, run_state to);
/* Cuts a run that is in use into two, of which the first has so many pages. */
void runs_cut(page_runs *all, page_number first, page_number pages);
/* Adds to a run that is in use from the free ones after it. Returns false if those are too short.
 */
bool runs_lengthen(page_runs *all, page_number first, page_number pages);

#endif
