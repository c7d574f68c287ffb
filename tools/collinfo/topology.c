/* collinfo topology: the machine as hwloc shows it, and the locality of each rank. */
#include "tools/collinfo/collinfo.h"
#include "transport/bootstrap/launcher.h"

#include <stdio.h>
#include <stdlib.h>

static void print_machine(const char *host)
{
    static const struct {
        hwloc_obj_type_t type;
        const char *name;
    } parts[] = {{HWLOC_OBJ_PACKAGE, "packages"},  {HWLOC_OBJ_NUMANODE, "NUMA domains"},
                 {HWLOC_OBJ_L3CACHE, "L3 caches"}, {HWLOC_OBJ_L2CACHE, "L2 caches"},
                 {HWLOC_OBJ_CORE, "cores"},        {HWLOC_OBJ_PU, "hardware threads"}};
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return;
    printf("%s:\n", host);
    bool loaded = hwloc_topology_load(machine) == 0;
    for (size_t i = 0; loaded && i < LENGTH(parts); i++) {
        hwloc_obj_t first = hwloc_get_obj_by_type(machine, parts[i].type, 0);
        if (!first)
            continue;
        printf("%6d %s", hwloc_get_nbobjs_by_type(machine, parts[i].type), parts[i].name);
        if (hwloc_obj_type_is_cache(parts[i].type))
            printf(" of %s", size_text(first->attr->cache.size).text);
        putchar('\n');
    }
    hwloc_topology_destroy(machine);
}

static void print_index(int32_t index)
{
    if (index == SPREAD)
        printf("%9s", "several");
    else
        printf("%9d", index);
}

static void print_locality(const layout *world, int rank)
{
    const locality *place = layout_locality(world, rank);
    printf("%6d%6d  %-20s", rank, world->nodes.part_of[rank], place->hostname);
    print_index(place->package);
    print_index(place->numa);
    print_index(place->cache);
    phrase cpus = {""};
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    for (unsigned cpu = 0; set && cpu < 64 * LOCALITY_CPU_WORDS; cpu++)
        if (place->cpus[cpu / 64] >> cpu % 64 & 1)
            hwloc_bitmap_set(set, cpu);
    if (set)
        hwloc_bitmap_list_snprintf(cpus.text, sizeof cpus.text, set);
    hwloc_bitmap_free(set);
    printf("  %s", cpus.text);
    if (place->cpu_quota > 0)
        printf(" (a quota of %g)", (double)place->cpu_quota);
    puts(place->crowded ? " (crowded)" : "");
}

static coll_status print_job(locality *localities, int size)
{
    layout *world = layout_create(localities, NULL, size);
    if (!world)
        return fail_for_memory();
    layout_mark_crowded(world, localities);
    print_machine(localities[0].hostname);
    printf("\n%6s%6s  %-20s%9s%9s%9s  %s\n", "rank", "node", "host", "package", "NUMA", "cache",
           "may run on");
    for (int rank = 0; rank < size; rank++)
        print_locality(world, rank);
    if (world->crowded)
        puts("\nA crowded node has more ranks than cores for them, so its ranks yield while they "
             "wait.");
    layout_release(world);
    return COLL_OK;
}

int show_topology(int argc, char **argv)
{
    if (read_words(argc, argv, 0) != COLL_OK)
        return complain(EXIT_USAGE);
    bootstrap job;
    locality mine = {0};
    if (locality_discover(&mine) != COLL_OK || bootstrap_from_launcher(&job) != COLL_OK)
        return complain(EXIT_FAULT);
    locality *localities = calloc((size_t)job.size, sizeof *localities);
    coll_status status =
        localities ? job.allgather(job.context, &mine, localities, sizeof mine) : fail_for_memory();
    if (status == COLL_OK && job.rank == 0)
        status = print_job(localities, job.size);
    free(localities);
    if (job.close)
        job.close(job.context);
    return status == COLL_OK ? 0 : complain(EXIT_FAULT);
}
