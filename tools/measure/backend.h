/* What collbench, colltune and the doctor make their calls through. Each tool is built in one
 * variant for each implementation: backend_native.c uses libcoll alone, and backend_mpi.c uses
 * libcoll behind an MPI, the "host". Opening, closing and making communicators are collective. A
 * failure ends the job. */
#ifndef TOOLS_MEASURE_BACKEND_H
#define TOOLS_MEASURE_BACKEND_H

#include "runtime/execution/operation.h"
#include "tools/measure/exercise.h"

/* A call under way, with room for libcoll's request or an MPI's. */
typedef struct pending {
    bool on_host;
    _Alignas(void *) char request[sizeof(void *)];
} pending;

/* Executes the tool's variant for the MPI that `mpi` names or, if that is NULL, for the launcher's
 * MPI. Returns if this program is that variant, and exits if the variant is missing. */
void backend_select(const char *mpi, char **argv);
/* The host's name and version, or NULL without one. */
const char *backend_host(void);
/* The path of a profiler that wraps collectives and is preloaded before libcoll_mpi.so, or NULL. */
const char *backend_profiler_in_front(void);

communicator backend_open(void);
void backend_close(void);
/* All ranks of `whole` call it. Those that do not join get a result without a team. */
communicator backend_split(const communicator *whole, bool joins);
/* Makes a communicator of the same ranks with a graph, in which each has `degree` sources and
 * destinations. */
communicator backend_graph(const communicator *whole, int degree, const int *sources,
                           const int *destinations);
void backend_free(communicator *part);

/* Runs, starts or prepares the call, on the side that call->on_host names. */
void backend_call(const exercise *task, int root, form how, pending *call);
void backend_start(pending *call);
void backend_wait(pending *call);
void backend_release(pending *call);

#endif
