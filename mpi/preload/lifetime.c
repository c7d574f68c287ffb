#include "mpi/preload/lifetime.h"

#include "mpi/preload/detection.h"
#include "mpi/preload/profilers.h"
#include "mpi/preload/roll_call.h"
#include "mpi/preload/say.h"
#include "mpi/preload/symbols.h"

#include <pthread.h>
#include <stdatomic.h>

/* libcoll starts at most once. */
enum { WAITING, ON_WORLD, ON_SESSIONS, OVER };
static atomic_int stage;
/* Held while libcoll starts, so that no other thread goes on with a communicator before that has
 * been decided. */
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
/* The program's open sessions, and one for MPI_Init if libcoll had started before that. */
static atomic_int users;
static atomic_bool is_world_a_user;
/* A session asked for MPI_THREAD_MULTIPLE, or a second thread has used sessions. */
static atomic_bool has_threaded_sessions;
/* The program's init has come through before_init. */
static atomic_bool has_seen_init;

static const abi_attacher *abi;

static void detect(void)
{
    if (!(abi = detect_abi()))
        stage = OVER;
}

/* Whether libcoll has a layer for the host. The host must have started. */
static bool knows_abi(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, detect);
    return abi;
}

static void stop(void)
{
    stage = OVER;
    abi->detach();
}

static void begin_roll_call(bool is_for_session)
{
    if (stage == WAITING && !is_behind_another_copy())
        roll_call_begin(is_for_session);
}

static bool bars_messages(int size)
{
    return knows_abi() && abi->can_hang_at_finalize(size);
}

static void note_thread(void)
{
    static _Atomic(pthread_t) first;
    pthread_t seen = 0;
    if (!atomic_compare_exchange_strong(&first, &seen, pthread_self()) &&
        !pthread_equal(seen, pthread_self()))
        has_threaded_sessions = true;
}

void before_session_init(void)
{
    note_thread();
    begin_roll_call(true);
}

void after_session_init(bool succeeded, word info, bool is_fortran)
{
    roll_call_end(bars_messages);
    if (!succeeded)
        return;
    users++;
    if (stage == WAITING && knows_abi() && abi->asks_for_threads(info, is_fortran))
        has_threaded_sessions = true;
}

void before_session_finalize(void)
{
    if (--users == 0 && stage == ON_SESSIONS)
        stop();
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

void before_init(void)
{
    has_seen_init = true;
    begin_roll_call(false);
}

void after_init(layer_describer *describe)
{
    static atomic_flag is_seen = ATOMIC_FLAG_INIT;
    roll_call_end(bars_messages);
    if (!is_initialized() || atomic_flag_test_and_set(&is_seen))
        return;
    pthread_mutex_lock(&starting);
    if (stage == ON_SESSIONS) {
        users++;
        is_world_a_user = true;
    } else if (stage == WAITING && knows_abi()) {
        layer_arguments arguments = describe();
        abi->to_world(&arguments, stop);
        stage = ON_WORLD;
    }
    pthread_mutex_unlock(&starting);
}

/* What libcoll does about the call of PMPI_Init that is under way. */
static enum { PASS_ON, START, EXPLAIN } at_profilers_init;

void before_profilers_init(void)
{
    at_profilers_init = has_seen_init || !profiler_wraps_init() || is_behind_another_copy()
                            ? PASS_ON
                        : profiler_of_collectives() ? EXPLAIN
                                                    : START;
    if (at_profilers_init == START)
        begin_roll_call(false);
}

static void explain_order(void)
{
    const char *profiler = profiler_of_collectives();
    if (*profiler)
        preload_say(
            "the MPI library keeps its collectives: %s wraps them, and comes before libcoll. "
            "Put libcoll_mpi.so first in LD_PRELOAD",
            profiler);
    else
        preload_say("the MPI library keeps its collectives: %s",
                    "a profiler that is linked into the program wraps them");
}

void after_profilers_init(layer_describer *describe)
{
    if (at_profilers_init == START)
        after_init(describe);
    else if (at_profilers_init == EXPLAIN && user_asks_for_report() && is_initialized() &&
             knows_abi() && abi->world_rank() == 0)
        explain_order();
    at_profilers_init = PASS_ON;
}

void before_create_from_group(void)
{
    note_thread();
}

void after_create_from_group(layer_describer *describe, const void *made, bool is_fortran)
{
    pthread_mutex_lock(&starting);
    /* With no session counted, or with MPI initialised, the program's init has bypassed libcoll. */
    if (stage == WAITING && users > 0 && !is_initialized() && knows_abi()) {
        layer_arguments arguments = describe();
        if (abi->to_sessions(&arguments, made, is_fortran, has_threaded_sessions))
            stage = ON_SESSIONS;
    }
    pthread_mutex_unlock(&starting);
    if ((stage == ON_WORLD || stage == ON_SESSIONS) && knows_abi())
        abi->adopt(made, is_fortran);
}
