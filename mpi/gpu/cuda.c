/* NVIDIA's driver API. Its functions return 0 for success, and an error before cuInit. */
#include "mpi/gpu/driver.h"

#include <dlfcn.h>

enum { ATTRIBUTE_CONTEXT = 1, ATTRIBUTE_MEMORY_TYPE = 2, ATTRIBUTE_DEVICE = 9, DEVICE_MEMORY = 2 };
enum { ATTRIBUTE_SYNCHRONOUS_COPIES = 6, STREAM_NON_BLOCKING = 1 };

static struct {
    int (*get_attributes)(unsigned count, const int *names, void **values, const void *address);
    int (*retain_context)(void **context, int device);
    int (*release_context)(int device);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*start_copy)(void *to, const void *from, size_t bytes, void *stream);
    int (*synchronize)(void *stream);
    int (*create_stream)(void **stream, unsigned flags);
    int (*destroy_stream)(void *stream);
    int (*set_attribute)(const void *value, int name, const void *address);
} cuda;

static bool open_cuda(void *library)
{
    return (cuda.get_attributes = dlsym(library, "cuPointerGetAttributes")) &&
           (cuda.retain_context = dlsym(library, "cuDevicePrimaryCtxRetain")) &&
           (cuda.release_context = dlsym(library, "cuDevicePrimaryCtxRelease")) &&
           (cuda.push_context = dlsym(library, "cuCtxPushCurrent_v2")) &&
           (cuda.pop_context = dlsym(library, "cuCtxPopCurrent_v2")) &&
           (cuda.start_copy = dlsym(library, "cuMemcpyAsync")) &&
           (cuda.create_stream = dlsym(library, "cuStreamCreate")) &&
           (cuda.destroy_stream = dlsym(library, "cuStreamDestroy_v2")) &&
           (cuda.set_attribute = dlsym(library, "cuPointerSetAttribute")) &&
           (cuda.synchronize = dlsym(library, "cuStreamSynchronize"));
}

static bool owns(const void *address)
{
    unsigned type = 0;
    return cuda.get_attributes(1, (int[]){ATTRIBUTE_MEMORY_TYPE}, (void *[]){&type}, address) ==
               0 &&
           type == DEVICE_MEMORY;
}

/* Copies on a non-blocking stream. Any other kind waits for the legacy default stream, where a
 * kernel may be waiting for this very call. The stream is not kept, since the program may destroy
 * its context. */
static bool copy_on_own_stream(void *to, const void *from, size_t bytes)
{
    void *stream;
    if (cuda.create_stream(&stream, STREAM_NON_BLOCKING) != 0)
        return false;
    bool copied = cuda.start_copy(to, from, bytes, stream) == 0 && cuda.synchronize(stream) == 0;
    return cuda.destroy_stream(stream) == 0 && copied;
}

static bool copy_in_context(void *context, void *to, const void *from, size_t bytes)
{
    if (cuda.push_context(context) != 0)
        return false;
    bool copied = copy_on_own_stream(to, from, bytes);
    return cuda.pop_context(&context) == 0 && copied;
}

/* Copies in the buffer's own context, as the calling thread may have none. Memory from a pool
 * belongs to no context, so for that the device's primary context is used. */
static bool copy(void *to, const void *from, size_t bytes, const void *on_device)
{
    /* The program's cudaMemcpy may return before the data has landed. Open MPI and UCX make such
     * copies synchronous for each buffer that they see, and programs rely on it, so libcoll does
     * too. Some memory refuses the attribute. */
    cuda.set_attribute(&(unsigned){true}, ATTRIBUTE_SYNCHRONOUS_COPIES, on_device);
    void *context = NULL;
    int device = 0;
    if (cuda.get_attributes(2, (int[]){ATTRIBUTE_CONTEXT, ATTRIBUTE_DEVICE},
                            (void *[]){&context, &device}, on_device) != 0)
        return false;
    if (context)
        return copy_in_context(context, to, from, bytes);
    if (cuda.retain_context(&context, device) != 0)
        return false;
    bool copied = copy_in_context(context, to, from, bytes);
    return cuda.release_context(device) == 0 && copied;
}

const gpu_driver cuda_driver = {"libcuda.so.1", open_cuda, owns, copy};
