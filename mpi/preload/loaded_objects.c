#include "mpi/preload/loaded_objects.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *at(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): ELF has addresses as numbers
}

typedef struct visitor {
    bool (*visit)(const loaded_object *, void *);
    void *context;
} visitor;

static int visit_one(loaded_object *object, size_t bytes, void *argument)
{
    (void)bytes;
    const visitor *each = argument;
    return each->visit(object, each->context);
}

bool objects_visit(bool (*visit)(const loaded_object *, void *), void *context)
{
    return dl_iterate_phdr(visit_one, &(visitor){visit, context});
}

/* The object's first segment of that type or, if `address` is not NULL, the one that holds it. */
static const ElfW(Phdr) *
    segment_of(const loaded_object *object, uint32_t type, const void *address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t offset = (uintptr_t)address - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == type && (!address || offset < segment->p_memsz))
            return segment;
    }
    return NULL;
}

bool object_contains(const loaded_object *object, const void *address)
{
    return address && segment_of(object, PT_LOAD, address);
}

/* The value of a tag in the object's dynamic section, or 0 if it has none. */
static uintptr_t dynamic_value(const loaded_object *object, long tag)
{
    const ElfW(Phdr) *segment = segment_of(object, PT_DYNAMIC, NULL);
    const ElfW(Dyn) *entry = segment ? at(object->dlpi_addr + segment->p_vaddr) : NULL;
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The address of a table that the dynamic section names. The linker makes such addresses absolute
 * only where that section is writable. */
static void *dynamic_table(const loaded_object *object, long tag)
{
    uintptr_t value = dynamic_value(object, tag);
    return at(value && !object_contains(object, at(value)) ? object->dlpi_addr + value : value);
}

typedef struct symbol_table {
    ElfW(Sym) * symbols;
    const char *names;
} symbol_table;

static symbol_table symbols_of(const loaded_object *object)
{
    return (symbol_table){dynamic_table(object, DT_SYMTAB), dynamic_table(object, DT_STRTAB)};
}

static bool defines(symbol_table table, uint32_t index, const char *name)
{
    const ElfW(Sym) *symbol = &table.symbols[index];
    return symbol->st_shndx != SHN_UNDEF && strcmp(table.names + symbol->st_name, name) == 0;
}

/* The header gives the number of buckets, the first symbol that is hashed, and the length of a
 * filter that lies before the buckets. The lowest bit of a symbol's hash ends a bucket's run. */
static uint32_t find_by_gnu_hash(symbol_table table, const uint32_t *header, const char *name)
{
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = 33 * hash + (unsigned char)*letter;
    const uint32_t *buckets = header + 4 + header[2] * (sizeof(ElfW(Addr)) / sizeof *header),
                   *hashes = buckets + header[0];
    for (uint32_t index = header[0] ? buckets[hash % header[0]] : 0; index; index++) {
        uint32_t stored = hashes[index - header[1]];
        if ((stored | 1) == (hash | 1) && defines(table, index, name))
            return index;
        if (stored & 1)
            break;
    }
    return 0;
}

/* The older table: two lengths, the buckets, and for each symbol the next of its bucket. */
static uint32_t find_by_elf_hash(symbol_table table, const uint32_t *header, const char *name)
{
    uint32_t hash = 0;
    for (const char *letter = name; *letter; letter++) {
        hash = (hash << 4) + (unsigned char)*letter;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    const uint32_t *buckets = header + 2, *next = buckets + header[0];
    uint32_t index = header[0] ? buckets[hash % header[0]] : 0;
    while (index && !defines(table, index, name))
        index = next[index];
    return index;
}

ElfW(Sym) * object_definition(const loaded_object *object, const char *name)
{
    symbol_table table = symbols_of(object);
    if (!table.symbols || !table.names)
        return NULL;
    const uint32_t *gnu = dynamic_table(object, DT_GNU_HASH),
                   *older = gnu ? NULL : dynamic_table(object, DT_HASH);
    uint32_t index = gnu     ? find_by_gnu_hash(table, gnu, name)
                     : older ? find_by_elf_hash(table, older, name)
                             : 0;
    return index ? &table.symbols[index] : NULL;
}

bool object_gives_version(const loaded_object *object, const char *name)
{
    enum { VERSION_INDEX = 0x7fff };
    const ElfW(Sym) *symbol = object_definition(object, name);
    const ElfW(Half) *versions = dynamic_table(object, DT_VERSYM);
    return symbol && versions &&
           (versions[symbol - symbols_of(object).symbols] & VERSION_INDEX) > VER_NDX_GLOBAL;
}

/* 64-bit Linux has relocations with addends alone. */
void object_visit_imports(const loaded_object *object,
                          void (*visit)(const loaded_object *, import, void *), void *context)
{
    symbol_table table = symbols_of(object);
    if (!table.symbols || !table.names)
        return;
    for (int of_calls = false; of_calls <= true; of_calls++) {
        const ElfW(Rela) *list = dynamic_table(object, of_calls ? DT_JMPREL : DT_RELA);
        size_t count = dynamic_value(object, of_calls ? DT_PLTRELSZ : DT_RELASZ) / sizeof *list;
        /* Skip the relative relocations, which name no symbol, come first, and are most of the
         * list. */
        for (size_t i = of_calls ? 0 : dynamic_value(object, DT_RELACOUNT); list && i < count;
             i++) {
            const ElfW(Sym) *symbol = &table.symbols[ELF64_R_SYM(list[i].r_info)];
            if (symbol->st_name && symbol->st_shndx == SHN_UNDEF)
                visit(object,
                      (import){table.names + symbol->st_name,
                               ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
                               at(object->dlpi_addr + list[i].r_offset)},
                      context);
        }
    }
}

bool object_allow_writing(const loaded_object *object, void *start, size_t bytes, bool allowed)
{
    const ElfW(Phdr) *segment = segment_of(object, PT_LOAD, start),
                     *sealed = segment_of(object, PT_GNU_RELRO, start);
    if (!segment || segment->p_flags & PF_X)
        return false;
    /* The linker leaves the last page of the RELRO segment writable if other data shares it. */
    uintptr_t page = (uintptr_t)getpagesize(), first = (uintptr_t)start / page * page;
    bool is_sealed =
        sealed && first + page <= object->dlpi_addr + sealed->p_vaddr + sealed->p_memsz;
    return (segment->p_flags & PF_W && !is_sealed) ||
           mprotect(at(first), (uintptr_t)start + bytes - first,
                    allowed ? PROT_READ | PROT_WRITE : PROT_READ) == 0;
}

bool object_redirect(const loaded_object *object, void **slot, void *address)
{
    if (!object_allow_writing(object, slot, sizeof *slot, true))
        return false;
    *slot = address;
    object_allow_writing(object, slot, sizeof *slot, false);
    return true;
}
