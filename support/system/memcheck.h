/* Client requests to Valgrind's memcheck, which cannot see what another process writes. The runtime
 * and the single copies use them to avoid false reports. In a build without Valgrind's header, they
 * do nothing. */
#ifndef SUPPORT_SYSTEM_MEMCHECK_H
#define SUPPORT_SYSTEM_MEMCHECK_H

#include <stdbool.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>

/* Valgrind's other tools, the profilers among them, do not answer this request. */
static inline bool memcheck_is_running(void)
{
    char byte = 0, validity;
    return VALGRIND_GET_VBITS(&byte, &validity, 1) != 0;
}

#define memcheck_mark_defined(memory, bytes) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, bytes))
#else
#define memcheck_is_running() false
#define memcheck_mark_defined(memory, bytes) ((void)(memory), (void)(bytes))
#endif

#endif
