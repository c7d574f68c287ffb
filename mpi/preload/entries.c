/* The exported functions. Each jumps through a table and looks at no argument, so that calls pass
 * unharmed before init, without init and under another MPI's ABI. */

#include "mpi/preload/exports.h"
#include "mpi/preload/lifetime.h"
#include "mpi/preload/say.h"
#include "mpi/preload/static_host.h"
#include "mpi/preload/symbols.h"

#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(function) target[ENTRIES], next[ENTRIES];

static function must_find(const char *name)
{
    function found = (function)symbol_behind(name);
    if (!found)
        found = static_host_init(name);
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

/* Both tables start with stubs that look the symbol up, as the MPI may be loaded at any time. */
#define ENTRY(symbol, words, more)                                                                 \
    static int first_##symbol(WORDS(word, words, more))                                            \
    {                                                                                              \
        return CALL_WITH_WORDS(bind_next(ENTRY_##symbol, #symbol, (function)first_##symbol),       \
                               words, more);                                                       \
    }                                                                                              \
    EXPORT(symbol, words, more)                                                                    \
    {                                                                                              \
        return CALL_WITH_WORDS(                                                                    \
            atomic_load_explicit(&target[ENTRY_##symbol], memory_order_relaxed), words, more);     \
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
    return any_symbol_is_shadowed(names);
}

static layer_arguments describe(void)
{
    return (layer_arguments){.tables = {.next = next, .served = target},
                             .misses_waits = misses_waits()};
}

/* Defines an exported function that runs `first`, the next definition, and `then`. `then` may look
 * at `error`, which means nothing in Fortran. */
#define WATCHED_AS(EXPORTED, symbol, words, more, first, then)                                     \
    EXPORTED(symbol, words, more)                                                                  \
    {                                                                                              \
        (first);                                                                                   \
        int error = CALL_WITH_WORDS(must_find(#symbol), words, more);                              \
        then;                                                                                      \
        return error;                                                                              \
    }
#define WATCHED(...) WATCHED_AS(EXPORT, __VA_ARGS__)
#define ENTRY(symbol, words, more)                                                                 \
    WATCHED_AS(EXPORT_TO_LINKER, symbol, words, more, before_init(), after_init(describe))
INIT_ENTRIES

/* In mpi_f08 the error argument is optional. */
static bool succeeded_in_fortran(const int *error)
{
    return !error || *error == 0;
}

/* clang-format off */
/* A profiler in front of libcoll bypasses libcoll's MPI_Init and MPI_Finalize, and calls these. No
 * library can be in front of a tool that has this code linked in. */
#ifdef COLL_IS_PRELOADED
WATCHED(PMPI_Init, 2, 0, before_profilers_init(), after_profilers_init(describe))
WATCHED(PMPI_Init_thread, 4, 0, before_profilers_init(), after_profilers_init(describe))
WATCHED(PMPI_Finalize, 1, 0, before_finalize(), (void)0)
#endif

WATCHED(MPI_Finalize, 1, 0, before_finalize(), (void)0)
IN_FORTRAN(WATCHED, finalize, 1, 0, before_finalize(), (void)0)
WATCHED(MPI_Session_init, 3, 0, before_session_init(), after_session_init(!error, a, false))
IN_FORTRAN(WATCHED, session_init, 3, 1, before_session_init(),
           after_session_init(succeeded_in_fortran(x), a, true))
WATCHED(MPI_Session_finalize, 1, 0, before_session_finalize(), (void)0)
IN_FORTRAN(WATCHED, session_finalize, 1, 1, before_session_finalize(), (void)0)
WATCHED(MPI_Comm_create_from_group, 5, 0, before_create_from_group(),
        if (!error) after_create_from_group(describe, e, false))
IN_FORTRAN(WATCHED, comm_create_from_group, 5, 2, before_create_from_group(),
           if (succeeded_in_fortran(x)) after_create_from_group(describe, e, true))
/* clang-format on */
