#include "runtime/progress/spare_requests.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST_SPARE_REQUESTS = 64 };

/* A thread that finds the list locked uses malloc or free instead of waiting. */
static struct {
    atomic_bool locked;
    int count;
    coll_request *requests[MOST_SPARE_REQUESTS];
} spare;

static bool try_lock(void)
{
    return !atomic_exchange_explicit(&spare.locked, true, memory_order_acquire);
}

static void unlock(void)
{
    atomic_store_explicit(&spare.locked, false, memory_order_release);
}

coll_request *spare_request_take(void)
{
    if (!try_lock())
        return NULL;
    coll_request *request = spare.count ? spare.requests[--spare.count] : NULL;
    unlock();
    return request;
}

void spare_request_put(coll_request *request)
{
    if (try_lock()) {
        if (spare.count < MOST_SPARE_REQUESTS) {
            spare.requests[spare.count++] = request;
            request = NULL;
        }
        unlock();
    }
    if (request)
        free(request);
}

void spare_requests_free(void)
{
    for (coll_request *request; (request = spare_request_take());)
        free(request);
}
