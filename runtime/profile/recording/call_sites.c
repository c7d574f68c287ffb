#include "runtime/profile/recording/call_sites.h"

#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

enum { DEEPEST_FRAME = 12, MOST_SAMPLES = 8192, ENOUGH_SAMPLES = 256 };

static record_table samples = RECORD_TABLE(site_sample, MOST_SAMPLES);

typedef struct loaded_file {
    uintptr_t address; /* the address to look for */
    const char *path;  /* empty for the program itself; NULL if no file holds the address */
    uintptr_t bias;
} loaded_file;

static int look_in_file(struct dl_phdr_info *file, size_t size, void *context)
{
    (void)size;
    loaded_file *found = context;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD &&
            found->address - file->dlpi_addr - part->p_vaddr < part->p_memsz) {
            *found = (loaded_file){found->address, file->dlpi_name, file->dlpi_addr};
            return true;
        }
    return false;
}

static loaded_file file_holding(uintptr_t address)
{
    loaded_file found = {address};
    dl_iterate_phdr(look_in_file, &found);
    return found;
}

/* Whether the address lies in the program's code, and not in libcoll or in the MPI's bindings for
 * Fortran and C++. */
static bool is_programs(uintptr_t address, const char *own_path)
{
    const char *path = file_holding(address).path;
    return path && (path != own_path || !*path) &&
           strncmp(basename(path), "libcoll", strlen("libcoll")) != 0 &&
           strncmp(basename(path), "libmpi", strlen("libmpi")) != 0;
}

nanoseconds call_sites_take_due(ledger_row *row)
{
    nanoseconds due = row->unsampled;
    if (due < row->totals.time && due < later(MILLISECOND, row->totals.time / ENOUGH_SAMPLES))
        return 0;
    row->unsampled = 0;
    return due;
}

void call_sites_sample(const ledger_row *row, nanoseconds time)
{
    void *frames[DEEPEST_FRAME];
    int count = backtrace(frames, DEEPEST_FRAME), first = 0;
    const char *own_path = file_holding((uintptr_t)call_sites_sample).path;
    /* A sanitizer puts a frame of its own first. */
    while (first < count && file_holding((uintptr_t)frames[first]).path != own_path)
        first++;
    while (first < count && !is_programs((uintptr_t)frames[first], own_path))
        first++;
    site_sample wanted = {{row}};
    /* Step back by a byte, since a return address may already belong to the next source line. */
    for (int i = 0; i < SITE_FRAMES && first + i < count; i++)
        wanted.key.frames[i] = (uintptr_t)frames[first + i] - 1;
    ledger_lock();
    site_sample *found = first < count ? record_table_find_or_add(&samples, &wanted.key) : NULL;
    if (found)
        found->time += time;
    ledger_unlock();
}

void call_sites_add(call_site sites[SITES_A_ROW], const call_site *added)
{
    int place = 0;
    while (place < SITES_A_ROW &&
           memcmp(sites[place].frames, added->frames, sizeof added->frames) != 0)
        place++;
    if (place < SITES_A_ROW)
        sites[place].time += added->time;
    else if (added->time > sites[--place].time)
        sites[place] = *added;
    for (; place > 0 && sites[place].time > sites[place - 1].time; place--) {
        call_site cheaper = sites[place - 1];
        sites[place - 1] = sites[place];
        sites[place] = cheaper;
    }
}

const record_table *call_sites_samples(void)
{
    return &samples;
}

call_site call_site_of(const site_sample *sample)
{
    call_site site = {.time = sample->time};
    for (int i = 0; i < SITE_FRAMES; i++) {
        loaded_file found = file_holding(sample->key.frames[i]);
        code_place *place = &site.frames[i];
        /* Stop at libc, whose frame is only the caller of main. */
        if (!found.path || strncmp(basename(found.path), "libc.so", strlen("libc.so")) == 0)
            break;
        place->offset = found.address - found.bias;
        if (*found.path || readlink("/proc/self/exe", place->file, sizeof place->file - 1) < 0)
            snprintf(place->file, sizeof place->file, "%s", found.path);
    }
    return site;
}

void call_sites_open(void)
{
    /* The first backtrace loads the unwinder and allocates, which must not happen inside a timed
     * call. */
    void *frame;
    backtrace(&frame, 1);
}

void call_sites_close(void)
{
    record_table_clear(&samples);
}
