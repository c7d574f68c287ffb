/* The parts of the front. None may need more than libc. */
#ifndef MPI_FRONT_FRONT_H
#define MPI_FRONT_FRONT_H

#include "mpi/entries.h"

#include <limits.h>
#include <stdio.h>

/* As say(), which the front does not link. */
#define front_say(format, ...) fprintf(stderr, "libcoll: " format "\n", __VA_ARGS__)

/* The definition behind this library's, also in one that was loaded privately; or NULL. */
void *symbol_behind(const char *name);
/* Whether the program's calls reach another definition before this library's. */
bool symbol_is_shadowed(const char *name);

typedef struct path {
    char text[PATH_MAX];
} path;

/* Relative to the folder of the file that holds this code. */
path site_path(const char *relative);
/* Whether the site's list of programs to leave alone names this one. */
bool site_excludes_program(void);

/* Names a limit of the process that leaves libcoll too little; or NULL. */
const char *tight_limit(void);

/* NULL, and the reason, if it cannot be had. */
layer_starter *layer_load(const char **failure);

/* Keeps old MPICHs from hanging at their end. All ranks call it together, before UCX is opened. */
void guard_finalize(int size);

/* Call after the host's init. Starts the layer if all ranks can. */
void attach(front *self);

#endif
