/* Finds a served request by its MPI handle, which is how waits and tests tell libcoll's requests
 * from the host's. It is a hash table with linear probing. Any thread may search it without a lock;
 * only lifetime.c changes it, under its own lock. */
#ifndef MPI_REQUESTS_DIRECTORY_H
#define MPI_REQUESTS_DIRECTORY_H

#include "mpi/requests/served_request.h"

typedef struct request_directory {
    int bits;
    /* The table that this one replaced; a reader may still be in it. */
    struct request_directory *older;
    _Atomic(served_request *) places[];
} request_directory;

extern _Atomic(request_directory *) current_directory __attribute__((visibility("hidden")));
/* Odd while a removal shifts entries, which can hide one from a reader. */
extern atomic_uint directory_version __attribute__((visibility("hidden")));
/* The number of served requests that the program holds. */
extern atomic_size_t served_requests_in_use __attribute__((visibility("hidden")));

static inline bool served_requests_are_in_use(void)
{
    return atomic_load_explicit(&served_requests_in_use, memory_order_relaxed) > 0;
}

/* Returns the served request with this handle, or NULL for a request of the host's. */
static inline served_request *served_request_of(MPI_Request handle)
{
    while (served_requests_are_in_use() && handle != MPI_REQUEST_NULL) {
        unsigned version = atomic_load_explicit(&directory_version, memory_order_acquire);
        request_directory *all = atomic_load_explicit(&current_directory, memory_order_acquire);
        if (!all)
            break; /* the first table is not made yet */
        size_t last = ((size_t)1 << all->bits) - 1;
        served_request *found;
        for (size_t place = handle_hash((uintptr_t)handle, all->bits);
             (found = atomic_load_explicit(&all->places[place], memory_order_acquire));
             place = (place + 1) & last)
            if (atomic_load_explicit(&found->handle, memory_order_relaxed) == handle)
                return found;
        if (version % 2 == 0 &&
            version == atomic_load_explicit(&directory_version, memory_order_relaxed))
            break;
    }
    return NULL;
}

bool request_directory_search(int count, const MPI_Request *requests, served_state at_least);

static inline bool lists_served_request(int count, const MPI_Request *requests,
                                        served_state at_least)
{
    return served_requests_are_in_use() && requests &&
           request_directory_search(count, requests, at_least);
}

/* Only one thread at a time may add, remove or free. A served request's memory must outlive the
 * directory. */
bool request_directory_add(served_request *own);
void request_directory_remove(const served_request *own);
void request_directory_free(void);

#endif
