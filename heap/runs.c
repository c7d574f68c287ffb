#include "heap/runs.h"

/* Four bins for each power of two. */
static int bin_of(page_number pages)
{
    int bits = 31 - __builtin_clz(pages);
    return bits < 2 ? (int)pages : 4 * (bits - 1) + (int)(pages >> (bits - 2) & 3);
}

static void set_tags(page_runs *all, page_number first, page_number pages, run_state state)
{
    all->tags[first] = all->tags[first + pages - 1] = (page_tag){pages, state};
}

static void link_run(page_runs *all, page_number first, page_number pages, run_state state)
{
    page_number *bin = &all->bins[state][bin_of(pages)];
    set_tags(all, first, pages, state);
    all->tags[first].next = *bin;
    all->tags[*bin].previous = first;
    *bin = first;
    all->dirty_pages += state == RUN_DIRTY ? pages : 0;
}

/* Removes a free run from its bin, and returns its length in pages. */
static page_number unlink_run(page_runs *all, page_number first)
{
    page_tag run = all->tags[first];
    *(run.previous ? &all->tags[run.previous].next : &all->bins[run.state][bin_of(run.pages)]) =
        run.next;
    all->tags[run.next].previous = run.previous;
    all->dirty_pages -= run.state == RUN_DIRTY ? run.pages : 0;
    return run.pages;
}

void runs_release(page_runs *all, page_number first, run_state to)
{
    page_number pages = all->tags[first].pages;
    if (first + pages < all->end && all->tags[first + pages].state == to)
        pages += unlink_run(all, first + pages);
    if (first > 1 && all->tags[first - 1].state == to) {
        first -= all->tags[first - 1].pages;
        pages += unlink_run(all, first);
    }
    link_run(all, first, pages, to);
}

void runs_extend(page_runs *all, page_number pages)
{
    set_tags(all, all->end, pages, RUN_IN_USE);
    all->end += pages;
    runs_release(all, all->end - pages, RUN_CLEAN);
}

static page_number take_front(page_runs *all, page_number first, page_number pages)
{
    run_state state = all->tags[first].state;
    page_number whole = unlink_run(all, first);
    if (whole > pages)
        link_run(all, first + pages, whole - pages, state);
    set_tags(all, first, pages, RUN_IN_USE);
    return first;
}

page_number runs_take(page_runs *all, page_number pages, run_state from)
{
    /* Only the first bin tried can have runs that are too short. At most MOST_LOOKS are
     * examined. */
    enum { MOST_LOOKS = 8 };
    for (int bin = bin_of(pages); bin < RUN_BINS; bin++) {
        page_number first = all->bins[from][bin];
        for (int looks = 0; first && looks < MOST_LOOKS; looks++, first = all->tags[first].next)
            if (all->tags[first].pages >= pages)
                return take_front(all, first, pages);
    }
    return 0;
}

page_number runs_take_longest_dirty(page_runs *all)
{
    for (int bin = RUN_BINS - 1; bin >= 0; bin--) {
        page_number first = all->bins[RUN_DIRTY][bin];
        if (first)
            return take_front(all, first, all->tags[first].pages);
    }
    return 0;
}

void runs_cut(page_runs *all, page_number first, page_number pages)
{
    set_tags(all, first + pages, all->tags[first].pages - pages, RUN_IN_USE);
    set_tags(all, first, pages, RUN_IN_USE);
}

bool runs_lengthen(page_runs *all, page_number first, page_number pages)
{
    page_number start = first + all->tags[first].pages, free_end = start;
    while (free_end - first < pages && free_end < all->end &&
           all->tags[free_end].state != RUN_IN_USE)
        free_end += all->tags[free_end].pages;
    if (free_end - first < pages)
        return false;
    for (page_number taken; start - first < pages; start += taken)
        take_front(all, start,
                   taken = (page_number)smaller(all->tags[start].pages, first + pages - start));
    set_tags(all, first, pages, RUN_IN_USE);
    return true;
}
