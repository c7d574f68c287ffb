/* Preloaded behind libcoll, it ends the job if a collective of the program's gets past libcoll. */
#include "mpi/abi/abi.h"

#include <stdio.h>
#include <unistd.h>

#define ENTRY(symbol, words, more)                                                                 \
    __attribute__((visibility("default"))) void refuse_##symbol(void) __asm__(#symbol);            \
    void refuse_##symbol(void)                                                                     \
    {                                                                                              \
        fputs(#symbol " reached the host\n", stderr);                                              \
        _exit(4);                                                                                  \
    }
BARRIER_COLLECTIVE(COLLECTIVE_ENTRIES)
DATA_COLLECTIVES(COLLECTIVE_ENTRIES)
DATA_COLLECTIVES(LARGE_ENTRIES)
FORTRAN_COLLECTIVES(FORTRAN_COLLECTIVE_ENTRIES)
