#include "tools/measure/options.h"

#include <stdlib.h>
#include <string.h>

static coll_status add_size(size_list *list, size_t bytes)
{
    int at = 0;
    while (at < list->count && list->sizes[at] < bytes)
        at++;
    if (at < list->count && list->sizes[at] == bytes)
        return COLL_OK;
    if (list->count == MOST_SIZES)
        return fail(COLL_ERROR_ARGUMENT, "-m takes at most %d sizes", MOST_SIZES);
    memmove(&list->sizes[at + 1], &list->sizes[at], (size_t)(list->count++ - at) * sizeof bytes);
    list->sizes[at] = bytes;
    return COLL_OK;
}

static coll_status add_range(size_list *list, char *item, bool alone)
{
    size_t least = 1, most = MIB, factor = 2;
    const char *first = strsep(&item, ":"), *second = strsep(&item, ":");
    bool read =
        second ? (!*first || size_parse(first, &least)) && (!*second || size_parse(second, &most))
               : size_parse(first, &most);
    if (!second && (!alone || !most))
        least = most;
    if (!read || (item && !size_parse(item, &factor)) || least > most || most > 1024 * MIB ||
        factor < 2 || factor > MIB)
        return fail(COLL_ERROR_ARGUMENT,
                    "-m: expected sizes up to 1G, as in 8:1M, 8:1M:4 or 8,100,3K");
    coll_status status = COLL_OK;
    for (size_t bytes = least; status == COLL_OK && bytes <= most;
         bytes = larger(1, bytes * factor))
        status = add_size(list, bytes);
    return status;
}

coll_status sizes_parse(const char *text, size_list *list)
{
    char *copy = strdup(text), *rest = copy;
    coll_status status = copy ? COLL_OK : fail_for_memory();
    list->count = 0;
    for (char *item; status == COLL_OK && (item = strsep(&rest, ","));)
        if (*item || !list->count)
            status = add_range(list, item, !strchr(text, ','));
    free(copy);
    return status;
}

coll_status mpi_parse(const char *text, const char **mpi)
{
    static const char *const names[] = {"openmpi", "mpich", "none"};
    int index;
    coll_status status = argument_name("MPI", text, names, LENGTH(names), &index);
    if (status == COLL_OK)
        *mpi = names[index];
    return status;
}
