/* The exported functions. Each jumps through a table and looks at no argument, so that calls pass
 * unharmed before init, without init and under another MPI's ABI. */

#include "mpi/preload/attach.h"
#include "mpi/preload/say.h"
#include "mpi/preload/symbols.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(function) target[ENTRIES], next[ENTRIES];

static function must_find(const char *name)
{
    function found = (function)symbol_behind(name);
    if (!found && strncmp(name, "MPI_", 4) == 0) {
        /* Open MPI 4 has the persistent collectives as an extension. */
        char extension[64];
        snprintf(extension, sizeof extension, "MPIX_%s", name + 4);
        found = (function)symbol_behind(extension);
    }
    if (!found) {
        preload_say("the program calls %s, which no MPI in it defines", name);
        abort();
    }
    return found;
}

static function bind_next(entry which, const char *name, function stub)
{
    function found = must_find(name);
    next[which] = found;
    atomic_compare_exchange_strong(&target[which], &stub, found);
    return found;
}

#define CALL(pointer, words, more)                                                                 \
    ((int (*)(WORDS(word, words, more)))(pointer))(WORDS(, words, more))
/* These take words, whatever <mpi.h> declares, so they get their names from asm. */
#define EXPORT(symbol, words, more)                                                                \
    __attribute__((visibility("default"))) int export_##symbol(WORDS(word, words, more)) __asm__(  \
        #symbol);                                                                                  \
    int export_##symbol(WORDS(word, words, more))

/* Both tables start with stubs that look the symbol up, as the MPI may be loaded at any time. */
#define ENTRY(symbol, words, more)                                                                 \
    static int first_##symbol(WORDS(word, words, more))                                            \
    {                                                                                              \
        return CALL(bind_next(ENTRY_##symbol, #symbol, (function)first_##symbol), words, more);    \
    }                                                                                              \
    EXPORT(symbol, words, more)                                                                    \
    {                                                                                              \
        return CALL(atomic_load_explicit(&target[ENTRY_##symbol], memory_order_relaxed), words,    \
                    more);                                                                         \
    }
SERVED_ENTRIES
#undef ENTRY

#define ENTRY(symbol, words, more) (function) first_##symbol,
static _Atomic(function) target[ENTRIES] = {SERVED_ENTRIES}, next[ENTRIES] = {SERVED_ENTRIES};
#undef ENTRY

static bool misses_waits(void)
{
#define ENTRY(symbol, words, more) #symbol,
    static const char *const names[] = {REQUEST_ENTRIES NULL};
#undef ENTRY
    for (const char *const *name = names; *name; name++)
        if (symbol_is_shadowed(*name))
            return true;
    return false;
}

static void after_init(void)
{
    /* A Fortran init may come by here twice, the second time through C's. */
    static atomic_flag tried = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&tried))
        attach(&(layer_arguments){.tables = {.next = next, .served = target},
                                  .misses_waits = misses_waits()});
}

#define ENTRY(symbol, words, more)                                                                 \
    EXPORT(symbol, words, more)                                                                    \
    {                                                                                              \
        int error = CALL(must_find(#symbol), words, more);                                         \
        after_init();                                                                              \
        return error;                                                                              \
    }
INIT_ENTRIES
