/* A file's path, passed by value. */
#ifndef MPI_PRELOAD_PATH_H
#define MPI_PRELOAD_PATH_H

#include <limits.h>

typedef struct path {
    char text[PATH_MAX];
} path;

#endif
