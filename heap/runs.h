/* The shared heap's page allocator, which is private to heap/. It records which *runs* of
 * consecutive pages are in use. A free run is *dirty* while it still has physical memory. It is
 * *clean* once that has been returned to the system, and then reads as zeros. The caller holds the
 * heap's lock. */
#ifndef HEAP_RUNS_H
#define HEAP_RUNS_H

#include "support/basics.h"

typedef uint32_t page_number;

typedef enum run_state { RUN_DIRTY, RUN_CLEAN, RUN_IN_USE } run_state;

/* A boundary tag. The first and the last page of a run both have its length and state. Only the
 * first has valid links. */
typedef struct page_tag {
    page_number pages;
    run_state state;
    page_number next, previous; /* among the free runs of its state and bin; or 0 */
} page_tag;

enum { RUN_BINS = 128 };

/* Page 0 is never handed out, so that 0 can mean "no page". */
typedef struct page_runs {
    page_tag *tags;
    page_number end; /* one past the last page of the last run */
    page_number bins[RUN_IN_USE][RUN_BINS];
    size_t dirty_pages;
} page_runs;

/* Adds `pages` clean pages at the end. Their tags must be writable. */
void runs_extend(page_runs *all, page_number pages);
/* Takes `pages` pages from a free run in the state `from`. Returns the first page, or 0 if no run
 * was found that is long enough. */
page_number runs_take(page_runs *all, page_number pages, run_state from);
/* Takes a whole dirty run from the bin of the longest ones. Returns its first page, or 0. */
page_number runs_take_longest_dirty(page_runs *all);
void runs_release(page_runs *all, page_number first, run_state to);
/* Splits a run that is in use into two, of which the first has `pages` pages. */
void runs_cut(page_runs *all, page_number first, page_number pages);
/* Grows a run that is in use to `pages` pages, from the free runs after it. Returns false if those
 * are too short. */
bool runs_lengthen(page_runs *all, page_number first, page_number pages);

#endif
