/* As say(), which the preloaded library does not link. */
#ifndef MPI_PRELOAD_SAY_H
#define MPI_PRELOAD_SAY_H

#include <stdio.h>

#define preload_say(format, ...) fprintf(stderr, "libcoll: " format "\n", __VA_ARGS__)

#endif
