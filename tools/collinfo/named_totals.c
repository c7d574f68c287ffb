#include "tools/collinfo/named_totals.h"

#include <stdlib.h>
#include <string.h>

bool named_totals_find_or_add(named_totals *list, const char *name, size_t bytes, size_t *index)
{
    if (!list->places && !(list->places = json_object()))
        return false;
    const json_t *place = json_object_get(list->places, name);
    *index = place ? (size_t)json_integer_value(place) : list->count;
    if (place)
        return true;
    char *grown = reallocarray(list->totals, list->count + 1, bytes);
    if (!grown)
        return false;
    list->totals = grown;
    if (json_object_set_new(list->places, name, json_integer((json_int_t)*index)) != 0)
        return false;
    phrase *added = memset(grown + list->count++ * bytes, 0, bytes);
    *added = printable(name);
    return true;
}

void named_totals_sort(named_totals *list, size_t bytes, int (*compare)(const void *, const void *))
{
    if (list->count)
        qsort(list->totals, list->count, bytes, compare);
}

void named_totals_free(named_totals *list)
{
    json_decref(list->places);
    free(list->totals);
}
