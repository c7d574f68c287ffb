/* Checks the process's limits on memory and open files. If they leave little, loading the layer and
 * UCX could take what the program needs, so attach.c leaves the job to the host. */
#ifndef MPI_PRELOAD_LIMITS_H
#define MPI_PRELOAD_LIMITS_H

/* Describes a limit that leaves libcoll too little, in a static buffer, or returns NULL. */
const char *tight_limit(void);

#endif
