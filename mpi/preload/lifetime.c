#include "mpi/preload/lifetime.h"

#include "mpi/preload/detection.h"
#include "mpi/preload/symbols.h"

#include <stdatomic.h>

/* libcoll starts at most once. */
enum { WAITING, LOOKING, ON_WORLD, ON_SESSIONS, OVER };
static atomic_int stage;
static const abi_attacher *abi;
/* The program's open sessions, and one for MPI_Init if libcoll had started before that. */
static atomic_int users;
static atomic_bool is_world_a_user;

static bool begin_looking(void)
{
    int expected = WAITING;
    if (!atomic_compare_exchange_strong(&stage, &expected, LOOKING))
        return false;
    if (!abi && !(abi = detect_abi()))
        stage = OVER;
    return abi;
}

static void stop(void)
{
    stage = OVER;
    abi->detach();
}

void before_session_finalize(void)
{
    if (--users == 0 && stage == ON_SESSIONS)
        stop();
}

void after_session_init(void)
{
    users++;
}

void before_finalize(void)
{
    if (stage == ON_WORLD)
        abi->before_finalize();
    /* While libcoll's own session is open, MPICH's finalize calls no attribute's callback. */
    if (atomic_exchange(&is_world_a_user, false))
        before_session_finalize();
}

static bool is_initialized(void)
{
    int (*ask)(int *) = symbol_behind("PMPI_Initialized");
    int started = false;
    return ask && ask(&started) == 0 && started;
}

void after_init(layer_describer *describe)
{
    static atomic_flag is_seen = ATOMIC_FLAG_INIT;
    if (!is_initialized() || atomic_flag_test_and_set(&is_seen))
        return;
    if (stage == ON_SESSIONS) {
        after_session_init();
        is_world_a_user = true;
    } else if (begin_looking()) {
        layer_arguments arguments = describe();
        abi->to_world(&arguments, stop);
        stage = ON_WORLD;
    }
}

void after_create_from_group(layer_describer *describe, const void *made, bool is_fortran)
{
    /* Otherwise the program's sessions, or its MPI_Init, have gone round libcoll. */
    if (stage == WAITING && users > 0 && !is_initialized() && begin_looking()) {
        layer_arguments arguments = describe();
        stage = abi->to_sessions(&arguments, made, is_fortran) ? ON_SESSIONS : WAITING;
    }
    if (stage == ON_WORLD || stage == ON_SESSIONS)
        abi->adopt(made, is_fortran);
}
