/* A stand-in for libcuda.so.1 and NVML, as UCX's CUDA module finds them on a node without a GPU. It
 * says when it is started. */
#include <stdbool.h>
#include <stdio.h>

enum { NOT_INITIALIZED = 3 };

int cuInit(unsigned flags);
int cuDeviceGetCount(int *count);

static bool is_started;

int cuInit(unsigned flags)
{
    is_started = true;
    fprintf(stderr, "cuInit(%u)\n", flags);
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 0;
    return is_started ? 0 : NOT_INITIALIZED;
}
