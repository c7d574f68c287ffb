#include "runtime/profile/writing/symbols.h"

#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>

enum { MOST_OPEN_FILES = 16 };

static void *libdw;
#define LIBDW(function) ((__typeof__(&(function)))dlsym(libdw, #function))

typedef struct symbol_file {
    code_place place;
    Dwfl *session;
    Dwfl_Module *module; /* NULL if the file cannot be read */
} symbol_file;

static symbol_file files[MOST_OPEN_FILES];
static int file_count;

/* Replaces libdw's search for separate debug files. That may ask a debuginfod server, for which a
 * compute node would wait in vain. */
static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                             const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum;
    (void)found;
    return -1;
}

static Dwfl_Module *module_of(const code_place *place)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debuginfo};
    for (int i = 0; i < file_count; i++)
        if (strcmp(files[i].place.file, place->file) == 0)
            return files[i].module;
    if (file_count == MOST_OPEN_FILES || (!libdw && !(libdw = dlopen("libdw.so.1", RTLD_LAZY))))
        return NULL;
    symbol_file *opened = &files[file_count++];
    *opened = (symbol_file){*place, LIBDW(dwfl_begin)(&callbacks)};
    if (opened->session) {
        opened->module =
            LIBDW(dwfl_report_elf)(opened->session, place->file, place->file, -1, 0, true);
        LIBDW(dwfl_report_end)(opened->session, NULL, NULL);
    }
    return opened->module;
}

phrase code_place_address(const code_place *place)
{
    phrase text;
    snprintf(text.text, sizeof text.text, "%.100s+0x%jx", basename(place->file),
             (uintmax_t)place->offset);
    return text;
}

phrase code_place_name(const code_place *place)
{
    Dwfl_Module *module = module_of(place);
    const char *function = module ? LIBDW(dwfl_module_addrname)(module, place->offset) : NULL;
    if (!function)
        return code_place_address(place);
    Dwfl_Line *line = LIBDW(dwfl_module_getsrc)(module, place->offset);
    int number = 0;
    const char *source = line ? LIBDW(dwfl_lineinfo)(line, NULL, &number, NULL, NULL, NULL) : NULL;
    phrase text;
    if (source)
        snprintf(text.text, sizeof text.text, "%.90s (%.50s:%d)", function, basename(source),
                 number);
    else
        snprintf(text.text, sizeof text.text, "%.90s (%.60s)", function, basename(place->file));
    return text;
}

void symbols_close(void)
{
    for (; file_count; file_count--)
        LIBDW(dwfl_end)(files[file_count - 1].session);
}
