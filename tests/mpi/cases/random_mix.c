/* Random collectives, several at once, on changing communicators, completed in every way that MPI
 * has, among messages of the host's. SEED and ROUNDS come from the environment, and for a soak
 * MOST_DELAY in microseconds and the number of SAMPLES of memory. ANY_LENGTH favours long blocks,
 * and the collectives whose plans serve many lengths. */
#include "harness/random.h"
#include "mpi/cases/random_call.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CALLS = 4, REQUESTS = CALLS + 2, RECEIVE = CALLS, SEND, TAG = 17, COMMS = 5 };
typedef enum way {
    WAIT,
    TEST,
    PEEK,
    WAITALL,
    TESTALL,
    WAITANY,
    TESTANY,
    WAITSOME,
    TESTSOME,
    WAYS
} way;

/* Returns how many requests ended. Their statuses come in the order of the indices. */
static int complete_some(way how, MPI_Request *requests, int first, int *indices,
                         MPI_Status *statuses)
{
    int flag = true, found = 0;
    for (int i = 0; i < REQUESTS; i++)
        indices[i] = how <= PEEK ? first : i;
    switch (how) {
    case WAIT:
        MPI_Wait(&requests[first], statuses);
        return 1;
    case TEST:
        MPI_Test(&requests[first], &flag, statuses);
        return flag;
    case PEEK:
        MPI_Request_get_status(requests[first], &flag, statuses);
        if (flag)
            MPI_Test(&requests[first], &found, statuses);
        CHECK(found == flag);
        return flag;
    case WAITALL:
        MPI_Waitall(REQUESTS, requests, statuses);
        return REQUESTS;
    case TESTALL:
        MPI_Testall(REQUESTS, requests, &flag, statuses);
        return flag ? REQUESTS : 0;
    case WAITANY:
        MPI_Waitany(REQUESTS, requests, indices, statuses);
        return 1;
    case TESTANY:
        MPI_Testany(REQUESTS, requests, indices, &flag, statuses);
        return flag;
    case WAITSOME:
        MPI_Waitsome(REQUESTS, requests, &found, indices, statuses);
        return found;
    default:
        MPI_Testsome(REQUESTS, requests, &found, indices, statuses);
        return found;
    }
}

static void complete_all(way how, MPI_Request *requests)
{
    bool active[REQUESTS];
    for (int i = 0; i < REQUESTS; i++)
        active[i] = requests[i] != MPI_REQUEST_NULL;
    for (int first = REQUESTS - 1; first >= 0;) {
        if (!active[first]) {
            first--;
            continue;
        }
        int indices[REQUESTS];
        MPI_Status statuses[REQUESTS];
        int ended = complete_some(how, requests, first, indices, statuses);
        CHECK(ended >= 0);
        for (int i = 0; i < ended; i++) {
            CHECK(indices[i] >= 0 && indices[i] < REQUESTS);
            CHECK(active[indices[i]] || how == WAITALL || how == TESTALL);
            CHECK(indices[i] != RECEIVE || statuses[i].MPI_TAG == TAG);
            active[indices[i]] = false;
        }
        if (!ended)
            sched_yield();
    }
}

static void replace(MPI_Comm *comm, uint64_t *shared, uint64_t *own)
{
    MPI_Comm made;
    MPI_Request request;
    int how = random_below(shared, 3);
    if (how == 0) {
        MPI_Comm_split(MPI_COMM_WORLD, random_below(own, 4) == 0, random_below(own, 100), &made);
    } else if (how == 1) {
        MPI_Comm_dup(*comm, &made);
    } else {
        MPI_Comm_idup(*comm, &made, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Barrier(made);
    }
    MPI_Comm_free(comm);
    *comm = made;
}

/* Mostly none or short, but now and then long enough for the others to fall asleep. */
static void dawdle(uint64_t *own, int most_microseconds)
{
    if (most_microseconds && random_below(own, 32) == 0)
        usleep((useconds_t)random_below(own, (size_t)most_microseconds) >> random_below(own, 12));
}

static void print_memory(int calls)
{
    char line[128], *resident;
    FILE *pages = fopen("/proc/self/statm", "r");
    CHECK(pages && fgets(line, sizeof line, pages) && (resident = strchr(line, ' ')));
    fclose(pages);
    printf("after %d calls, rank %d holds %ld KiB\n", calls, rank,
           strtol(resident, NULL, 10) * (getpagesize() / 1024));
    fflush(stdout);
}

CASE(random_mix)
{
    uint64_t shared = (uint64_t)parameter("SEED", 1), own = hash_word(shared, (uint64_t)rank);
    bool blocking_only = parameter("BLOCKING_ONLY", 0);
    int most_delay = parameter("MOST_DELAY", 0), samples = parameter("SAMPLES", 0);
    MPI_Comm comms[COMMS] = {MPI_COMM_NULL, MPI_COMM_WORLD, MPI_COMM_NULL, MPI_COMM_WORLD,
                             MPI_COMM_SELF};
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comms[2]);
    for (int round = 0, rounds = parameter("ROUNDS", 100); round < rounds; round++) {
        if (round % 16 == 15)
            replace(&comms[round % 32 == 15 ? 0 : 2], &shared, &own);
        random_call calls[CALLS];
        MPI_Request requests[REQUESTS];
        int received = -1;
        MPI_Irecv(&received, 1, MPI_INT, (rank + 1) % size, TAG, MPI_COMM_WORLD,
                  &requests[RECEIVE]);
        for (int i = 0; i < CALLS; i++) {
            MPI_Comm comm = comms[random_below(&shared, COMMS)];
            dawdle(&own, most_delay);
            calls[i] = random_call_start(comm, random_next(&shared), blocking_only);
            requests[i] = calls[i].request;
        }
        MPI_Isend(&round, 1, MPI_INT, (rank + size - 1) % size, TAG, MPI_COMM_WORLD,
                  &requests[SEND]);
        dawdle(&own, most_delay);
        complete_all(random_below(&own, WAYS), requests);
        CHECK(received == round);
        for (int i = 0; i < CALLS; i++) {
            calls[i].request = requests[i];
            random_call_verify(&calls[i]);
        }
        if (samples && (rounds - 1 - round) % more(rounds / samples, 1) == 0)
            print_memory((round + 1) * CALLS);
    }
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[2]);
}
