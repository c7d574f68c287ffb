#include "mpi/datatypes/packing.h"

#include "mpi/host/large_count.h"

#include <limits.h>
#include <string.h>

/* MPI_Pack stops at 2 GiB, and some hosts refuse it MPI_BOTTOM. A message to oneself does both. */
static bool needs_message(const void *address, size_t bytes)
{
    return bytes > INT_MAX || address == MPI_BOTTOM;
}

static int send_to_self(const void *from, large_count sent, void *to, large_count received)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    lock_if_threaded(&lock);
    int error = PMPI_Sendrecv(from, sent.count, sent.type, 0, 0, to, received.count, received.type,
                              0, 0, host_mpi.self, MPI_STATUS_IGNORE);
    unlock_if_threaded(&lock);
    large_count_free(&sent);
    large_count_free(&received);
    return error;
}

static int class_of(int error)
{
    if (error == MPI_SUCCESS)
        return error;
    char text[MPI_MAX_ERROR_STRING];
    int length, class;
    PMPI_Error_string(error, text, &length);
    PMPI_Error_class(error, &class);
    return fail(class, "the MPI library cannot pack a collective's datatype: %s", text);
}

int elements_pack(const void *address, size_t count, const datatype *type, void *packed)
{
    size_t bytes = count * type->bytes;
    int position = 0;
    if (bytes == 0)
        return MPI_SUCCESS;
    if (type->dense) {
        memcpy(packed, address, bytes);
        return MPI_SUCCESS;
    }
    return class_of(needs_message(address, bytes)
                        ? send_to_self(address, large_count_of(count, type->handle), packed,
                                       large_count_of(bytes, MPI_PACKED))
                        : PMPI_Pack(address, (int)count, type->handle, packed, (int)bytes,
                                    &position, host_mpi.self));
}

int elements_unpack(const void *packed, void *address, size_t count, const datatype *type)
{
    size_t bytes = count * type->bytes;
    int position = 0;
    if (bytes == 0)
        return MPI_SUCCESS;
    if (type->dense) {
        memcpy(address, packed, bytes);
        return MPI_SUCCESS;
    }
    return class_of(needs_message(address, bytes)
                        ? send_to_self(packed, large_count_of(bytes, MPI_PACKED), address,
                                       large_count_of(count, type->handle))
                        : PMPI_Unpack(packed, (int)bytes, &position, address, (int)count,
                                      type->handle, host_mpi.self));
}
