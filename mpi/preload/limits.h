/* Limits under which loading libcoll and UCX could take what the program needs. */
#ifndef MPI_PRELOAD_LIMITS_H
#define MPI_PRELOAD_LIMITS_H

/* Names a limit of the process that leaves libcoll too little; or NULL. */
const char *tight_limit(void);

#endif
