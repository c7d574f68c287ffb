/* MPI_Iprobe and MPI_Improbe. Some programs send, meet in a collective, and then probe until they
 * find nothing. MPI does not promise that the messages have arrived by then, but the host's own
 * collective would have drained them, as its messages queue behind them. A host's probe also looks
 * before it polls. So after a collective that libcoll served, a probe that finds nothing is
 * repeated once the host has caught up. */
#include "mpi/calls/entry_points.h"
#include "mpi/host/progress.h"
#include "runtime/state/call_log.h"
#include "runtime/waiting/host_polls.h"

/* The count of libcoll's calls when a second probe last found nothing. */
static atomic_uint drained_at;

/* The flag is the argument `d` in both languages. In Fortran the return value means nothing. */
#define PROBE(symbol, words, more)                                                                 \
    static int serve_##symbol(WORDS(word, words, more))                                            \
    {                                                                                              \
        before_test_by_host();                                                                     \
        unsigned calls = atomic_load_explicit(&call_log_next, memory_order_relaxed);               \
        int error = NEXT(symbol)(WORDS(, words, more));                                            \
        if (calls == atomic_load_explicit(&drained_at, memory_order_relaxed) ||                    \
            (error && !(more)) || *(int *)d)                                                       \
            return error;                                                                          \
        host_catch_up();                                                                           \
        error = NEXT(symbol)(WORDS(, words, more));                                                \
        if (!*(int *)d)                                                                            \
            atomic_store_explicit(&drained_at, calls, memory_order_relaxed);                       \
        return error;                                                                              \
    }

#define PROBE_ENTRIES CALL_ENTRIES(Iprobe, iprobe, 5) CALL_ENTRIES(Improbe, improbe, 6)
#define ENTRY PROBE
PROBE_ENTRIES
#undef ENTRY

void install_probes(void)
{
#define ENTRY INSTALL
    PROBE_ENTRIES
}
