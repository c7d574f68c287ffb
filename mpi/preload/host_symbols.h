/* This library is loaded before the host, or without one, so it links none of the host's symbols.
 */
#ifndef MPI_PRELOAD_HOST_SYMBOLS_H
#define MPI_PRELOAD_HOST_SYMBOLS_H

#include <dlfcn.h>
#include <mpi.h>

/* The name of this ABI's copy of something. */
#define FOR_ABI(name) JOINED_TO_ABI(name, COLL_ABI_NAME)
#define JOINED_TO_ABI(name, abi) JOINED(name, abi)
#define JOINED(name, abi) name##_##abi

#define HOST(name) ((__typeof__(&(name)))dlsym(RTLD_DEFAULT, #name))
/* For a function that the header may be too old to declare, given the types of its parameters. */
#define HOST_SINCE_MPI_4(name, ...) ((int (*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, #name))
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, name) ((type)dlsym(RTLD_DEFAULT, #name))

#endif
