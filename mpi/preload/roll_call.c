#include "mpi/preload/roll_call.h"

#include <pthread.h>

/* The thread that opens the store holds this lock until it closes it, so that another thread's init
 * cannot use the launcher's connection meanwhile. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static const job_store *store; /* NULL unless a store is open */
static const job_store *used_store;
static bool was_tried, is_open_for_session;
static roll result;

void roll_call_begin(bool is_for_session)
{
    pthread_mutex_lock(&lock);
    /* MPICH 5 makes no barrier for a session, and does make one in a later MPI_Init. */
    if (!store && (!was_tried || (!is_for_session && result.own == NO_STORE))) {
        was_tried = true;
        is_open_for_session = is_for_session;
        store = pmix_store.open() ? &pmix_store : pmi_store.open() ? &pmi_store : NULL;
        if (store)
            return;
    }
    pthread_mutex_unlock(&lock);
}

static int note(int rank, bool is_present)
{
    if (!is_present && rank < result.absent)
        result.absent = rank;
    return is_present ? rank : NO_RANK;
}

/* Returns the rank if it has libcoll, and otherwise NO_RANK. */
static int look_up(int rank)
{
    return note(rank, store->is_announced(rank));
}

static int look_up_neighbour(int rank, int neighbour)
{
    bool is_seen = store->is_announced(neighbour);
    return note(neighbour, result.own == ANNOUNCED_WITHOUT_BARRIER
                               ? store->see_each_other(rank, neighbour, is_seen)
                               : is_seen);
}

static void look_up_all(int rank, int size)
{
    result.is_lowest = true;
    for (int other = 0; other < size; other++)
        if (other != rank && look_up(other) < rank)
            result.is_lowest = false;
}

static void look_up_neighbours(int rank, int size)
{
    if (rank > 0)
        result.parent = look_up_neighbour(rank, (rank - 1) / CHILDREN);
    for (int i = 0; i < CHILDREN; i++) {
        long child = (long)CHILDREN * rank + 1 + i;
        if (child < size)
            result.children[i] = look_up_neighbour(rank, (int)child);
    }
    /* Each rank stops at the next lower one with libcoll, so no rank is looked up twice here. */
    result.is_lowest = result.parent == NO_RANK;
    for (int lower = rank - 1; result.is_lowest && lower >= 0; lower--)
        result.is_lowest = look_up(lower) == NO_RANK;
}

void roll_call_end(bool (*bars_messages)(int size))
{
    pthread_mutex_lock(&lock);
    if (store) {
        int rank, size;
        announcement own = store->conclude(is_open_for_session, &rank, &size);
        result = (roll){own, NO_RANK, {NO_RANK, NO_RANK}, NO_RANK};
        if (own == ANNOUNCED && bars_messages(size))
            look_up_all(rank, size);
        else if (own == ANNOUNCED || own == ANNOUNCED_WITHOUT_BARRIER)
            look_up_neighbours(rank, size);
        used_store = store;
        store = NULL;
        pthread_mutex_unlock(&lock); /* the lock that roll_call_begin kept */
    }
    pthread_mutex_unlock(&lock);
}

const roll *roll_call_result(void)
{
    return &result;
}

bool roll_call_barrier(void (*each_second)(void))
{
    return result.own == ANNOUNCED && used_store->barrier && used_store->barrier(each_second);
}
