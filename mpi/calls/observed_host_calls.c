#include "mpi/calls/observed_host_calls.h"

#include "mpi/calls/entry_points.h"
#include "mpi/calls/observed.h"
#include "runtime/profile/recording/host_calls.h"

/* For each wrapped entry, the entry point of libcoll's that serves it, or NULL if there is none. */
static _Atomic(function) inner[ENTRIES];

static function function_behind(entry which)
{
    function own = atomic_load_explicit(&inner[which], memory_order_relaxed);
    return own ? own : atomic_load_explicit(&dispatch.next[which], memory_order_relaxed);
}

#define OTHER_CALL(symbol, words, more, group)                                                     \
    static int time_##symbol(WORDS(word, words, more))                                             \
    {                                                                                              \
        host_call timed = host_call_begin();                                                       \
        int result = CALL_WITH_WORDS(function_behind(ENTRY_##symbol), words, more);                \
        host_call_end(timed, group);                                                               \
        return result;                                                                             \
    }

/* clang-format off */
#define ENTRY(...) OTHER_CALL(__VA_ARGS__, OTHER_POINT_TO_POINT)
MESSAGE_ENTRIES TIMED_MESSAGE_ENTRIES
#undef ENTRY
#define ENTRY(...) OTHER_CALL(__VA_ARGS__, OTHER_REQUESTS)
REQUEST_ENTRIES
#undef ENTRY
#define ENTRY(...) OTHER_CALL(__VA_ARGS__, OTHER_ONE_SIDED)
ONE_SIDED_ENTRIES
#undef ENTRY
#define ENTRY(...) OTHER_CALL(__VA_ARGS__, OTHER_COMMUNICATORS)
COMMUNICATOR_ENTRIES
#undef ENTRY
    /* clang-format on */

    static uint64_t
    transfer_bytes(MPI_Count count, word type)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Open MPI's handles are pointers
    return count > 0 ? (uint64_t)count * type_bytes_of((MPI_Datatype)(uintptr_t)type) : 0;
}

/* `bytes` is evaluated only after a call that has succeeded, whose datatype is therefore valid. */
#define FILE_CALL(symbol, words, row, access, bytes)                                               \
    static int time_##symbol(WORDS(word, words, 0))                                                \
    {                                                                                              \
        file_call timed = file_call_begin("MPI_File_" #row, access);                               \
        int result = CALL_WITH_WORDS(function_behind(ENTRY_##symbol), words, 0);                   \
        file_call_end(timed, result == MPI_SUCCESS ? (bytes) : 0);                                 \
        return result;                                                                             \
    }
#define UNDER_BOTH_NAMES(name, ...)                                                                \
    FILE_CALL(MPI_File_##name, __VA_ARGS__) FILE_CALL(PMPI_File_##name, __VA_ARGS__)
#define WITHOUT_DATA(name, words, row, access) UNDER_BOTH_NAMES(name, words, row, access, 0)
#define TRANSFER(name, words, row, access, count, type)                                            \
    UNDER_BOTH_NAMES(name, words, row, access, transfer_bytes((int)(intptr_t)(count), type))       \
    UNDER_BOTH_NAMES(name##_c, words, row, access, transfer_bytes((intptr_t)(count), type))
FILE_TRANSFERS(TRANSFER)
FILE_CALLS_WITHOUT_DATA(WITHOUT_DATA)

static void install_wrapper(entry which, function wrapper)
{
    function served = dispatch.served[which];
    if (served == wrapper)
        return;
    /* The next definition is not copied, since it is a stub until the entry's first call. */
    inner[which] = served == dispatch.next[which] ? NULL : served;
    dispatch.served[which] = wrapper;
}

void install_observed_host_calls(void)
{
    /* clang-format off */
#define ENTRY(symbol, ...) install_wrapper(ENTRY_##symbol, (function)time_##symbol);
    MESSAGE_ENTRIES TIMED_MESSAGE_ENTRIES REQUEST_ENTRIES ONE_SIDED_ENTRIES COMMUNICATOR_ENTRIES
    FILE_ENTRIES
    /* clang-format on */
}
