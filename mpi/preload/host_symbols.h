/* Macros by which the per-ABI files of mpi/preload/ call the host. The preloaded library is loaded
 * before the host, or without one, so it links none of the host's symbols. HOST(name) looks a
 * function up with dlsym on each use, so the host must be loaded and globally visible by then. */
#ifndef MPI_PRELOAD_HOST_SYMBOLS_H
#define MPI_PRELOAD_HOST_SYMBOLS_H

#include <dlfcn.h>
#include <mpi.h>

/* Appends the ABI's name to an identifier, so that the copies for several ABIs can be linked
 * together. */
#define FOR_ABI(name) JOINED_TO_ABI(name, COLL_ABI_NAME)
#define JOINED_TO_ABI(name, abi) JOINED(name, abi)
#define JOINED(name, abi) name##_##abi

#define HOST(name) ((__typeof__(&(name)))dlsym(RTLD_DEFAULT, #name))
/* Like HOST, for a function that <mpi.h> may be too old to declare. Takes its parameters' types. */
#define HOST_SINCE_MPI_4(name, ...) ((int (*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, #name))
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, name) ((type)dlsym(RTLD_DEFAULT, #name))

#endif
