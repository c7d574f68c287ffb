/* What Valgrind's memcheck must be told. A build without Valgrind's header tells it nothing. */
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
