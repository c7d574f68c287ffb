#include "mpi/preload/symbols.h"

#include "support/system/file_path.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

static const struct link_map *owner_of(const void *address)
{
    Dl_info info;
    void *map = NULL;
    return address && dladdr1(address, &info, &map, RTLD_DL_LINKMAP) ? map : NULL;
}

static bool is_behind(const void *address)
{
    const struct link_map *owner = owner_of(address), *self = owner_of((void *)is_behind);
    while (owner && (owner = owner->l_prev))
        if (owner == self)
            return true;
    return false;
}

typedef struct search {
    int skip;
    file_path name;
} search;

static int take_name(struct dl_phdr_info *object, size_t bytes, void *context)
{
    (void)bytes;
    search *wanted = context;
    if (wanted->skip-- > 0)
        return 0;
    snprintf(wanted->name.text, sizeof wanted->name.text, "%s", object->dlpi_name);
    return 1;
}

void *symbol_behind(const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    /* Fetch one object's name in each walk, since dlopen must not run under dl_iterate_phdr's
     * lock. */
    for (int index = 1; !found; index++) {
        search object = {.skip = index};
        if (!dl_iterate_phdr(take_name, &object))
            break;
        void *library = dlopen(object.name.text, RTLD_LAZY | RTLD_NOLOAD);
        void *candidate = library ? dlsym(library, name) : NULL;
        if (is_behind(candidate))
            found = candidate; /* The library stays open, so that the address stays valid. */
        else if (library)
            dlclose(library);
    }
    return found;
}

bool symbol_is_shadowed(const char *name)
{
    const void *first = dlsym(RTLD_DEFAULT, name);
    return first && owner_of(first) != owner_of((void *)is_behind) && !is_behind(first);
}

bool any_symbol_is_shadowed(const char *const *names)
{
    while (*names && !symbol_is_shadowed(*names))
        names++;
    return *names;
}
