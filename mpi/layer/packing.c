#include "mpi/layer/packing.h"

#include <limits.h>
#include <string.h>

run run_of(size_t count, MPI_Datatype type)
{
    if (count <= INT_MAX)
        return (run){(int)count, type, false};
    enum { CHUNK = 1 << 30 };
    MPI_Aint lower, extent;
    PMPI_Type_get_extent(type, &lower, &extent);
    MPI_Datatype parts[] = {MPI_DATATYPE_NULL, type};
    PMPI_Type_contiguous(CHUNK, type, &parts[0]);
    int lengths[] = {(int)(count / CHUNK), (int)(count % CHUNK)};
    MPI_Aint places[] = {0, (MPI_Aint)round_down(count, CHUNK) * extent};
    run all = {.count = 1, .made = true};
    PMPI_Type_create_struct(2, lengths, places, parts, &all.type);
    PMPI_Type_commit(&all.type);
    PMPI_Type_free(&parts[0]);
    return all;
}

void run_free(run *elements)
{
    if (elements->made)
        PMPI_Type_free(&elements->type);
}

/* MPI_Pack stops at 2 GiB, and some hosts refuse it MPI_BOTTOM. A message to oneself does both. */
static bool needs_message(const void *address, size_t bytes)
{
    return bytes > INT_MAX || address == MPI_BOTTOM;
}

static int send_to_self(const void *from, run sent, void *to, run received)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    lock_if_threaded(&lock);
    int error = PMPI_Sendrecv(from, sent.count, sent.type, 0, 0, to, received.count, received.type,
                              0, 0, layer.self, MPI_STATUS_IGNORE);
    unlock_if_threaded(&lock);
    run_free(&sent);
    run_free(&received);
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
    return fail(class, "the host cannot pack a collective's datatype: %s", text);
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
    return class_of(
        needs_message(address, bytes)
            ? send_to_self(address, run_of(count, type->handle), packed, run_of(bytes, MPI_PACKED))
            : PMPI_Pack(address, (int)count, type->handle, packed, (int)bytes, &position,
                        layer.self));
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
    return class_of(
        needs_message(address, bytes)
            ? send_to_self(packed, run_of(bytes, MPI_PACKED), address, run_of(count, type->handle))
            : PMPI_Unpack(packed, (int)bytes, &position, address, (int)count, type->handle,
                          layer.self));
}
