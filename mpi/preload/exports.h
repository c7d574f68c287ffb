/* Macros with which entries.c exports MPI names from the preloaded library. The library has every
 * name that any host may have, but the program must find only those of its own host: programs test
 * weak references or ask dlsym, and then call what they find. exports.c withdraws the other names
 * when the library is loaded. */
#ifndef MPI_PRELOAD_EXPORTS_H
#define MPI_PRELOAD_EXPORTS_H

#include "mpi/abi/entries.h"

/* EXPORT(symbol, words, more) opens the definition of an exported function. Such a function takes
 * words, whatever <mpi.h> declares, so it gets its MPI name through asm. */
#define DECLARE_EXPORT(symbol, words, more, name)                                                  \
    __attribute__((visibility("default"))) int export_##symbol(WORDS(word, words, more)) __asm__(  \
        name);

#ifdef COLL_IS_PRELOADED
typedef struct exported_name {
    const char *name;
    function (*resolve)(void); /* gives the dynamic linker the function's address, or NULL */
} exported_name;

/* Returns `definition` if an object other than libcoll defines the name too, and otherwise NULL. */
function export_if_host_has(const char *name, function definition);

#define LIST_EXPORT(symbol)                                                                        \
    static __typeof__(export_##symbol) local_##symbol __attribute__((alias(OWN_NAME(symbol))));    \
    static function resolve_##symbol(void)                                                         \
    {                                                                                              \
        return export_if_host_has(#symbol, (function)local_##symbol);                              \
    }                                                                                              \
    static const exported_name listed_##symbol __attribute__((                                     \
        used, section("coll_exports"), aligned(sizeof(word)))) = {#symbol, resolve_##symbol};
#define OWN_NAME(symbol) "export_" #symbol

/* A name with an empty version is found at run time, but not by the linker of a program that has
 * -lcoll_mpi. So the program links only calls that its host has, and a static host's own code. */
#define EXPORT(symbol, words, more)                                                                \
    EXPORT_AS(symbol, words, more, ".symver " OWN_NAME(symbol) ", " #symbol "@")
/* Exports a call that starts MPI. The linker must see these, or it may drop libcoll as unused. */
#define EXPORT_TO_LINKER(symbol, words, more)                                                      \
    EXPORT_AS(symbol, words, more, ".globl " #symbol "\n.set " #symbol ", " OWN_NAME(symbol))
#define EXPORT_AS(symbol, words, more, directive)                                                  \
    DECLARE_EXPORT(symbol, words, more, OWN_NAME(symbol))                                          \
    __asm__(directive);                                                                            \
    LIST_EXPORT(symbol)                                                                            \
    int export_##symbol(WORDS(word, words, more))
#else
/* libcoll's tools have this code linked in, and call only what their host has. */
#define EXPORT(symbol, words, more)                                                                \
    DECLARE_EXPORT(symbol, words, more, #symbol)                                                   \
    int export_##symbol(WORDS(word, words, more))
#define EXPORT_TO_LINKER EXPORT
#endif

#endif
