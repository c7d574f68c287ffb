/* Programs in which a rank waits in a collective while something else needs it: the MPI library's
 * own traffic, or another thread. */
#include "bystander.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Long enough for a rank that waits to give up spinning. */
enum { LATE_US = 10000 };

/* The ways to wait in a collective. */
enum { BLOCKING, WAIT, WAITANY, TEST };
static const char *const barrier_ways[] = {"barrier", "wait", "waitany", "test", NULL};
static const char *const allreduce_ways[] = {"allreduce", "wait", "waitany", "test", NULL};

static int sum_over(MPI_Comm comm, int way, int mine)
{
    int sum = -1, index, done = 0;
    if (way == BLOCKING) {
        MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, comm);
        return sum;
    }
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, comm, &requests[1]);
    if (way == WAIT)
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    else if (way == WAITANY)
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    else
        while (!done)
            MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
    return sum;
}

static void await_all_ranks(int way)
{
    if (way == BLOCKING)
        MPI_Barrier(MPI_COMM_WORLD);
    else
        require(sum_over(MPI_COMM_WORLD, way, 1) == size, "the number of ranks");
}

static void fill(int *values, int count, int stride, int step)
{
    for (int i = 0; i < count; i++)
        values[(size_t)i * (size_t)stride] = step + i;
}

static void require_filled(const int *values, int count, int step)
{
    bool right = true;
    for (int i = 0; i < count; i++)
        right &= values[i] == step + i;
    require(right, "the data that was sent");
}

/* The last rank draws numbers from a counter in rank 0's window. */
static void fetch_and_op(int way)
{
    enum { DRAWS = 200 };
    long *counter = allocate(1, sizeof *counter), one = 1, drawn, expected = 0;
    MPI_Win window;
    MPI_Win_create(counter, sizeof *counter, sizeof *counter, MPI_INFO_NULL, MPI_COMM_WORLD,
                   &window);
    while (another_step()) {
        section_start_late(LATE_US);
        if (rank == last_rank) {
            MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
            for (int i = 0; i < DRAWS; i++) {
                MPI_Fetch_and_op(&one, &drawn, MPI_LONG, 0, 0, MPI_SUM, window);
                MPI_Win_flush(0, window);
                require(drawn == expected++, "the counter's next number");
            }
            MPI_Win_unlock(0, window);
        }
        await_all_ranks(way);
        section_end();
    }
    MPI_Win_free(&window);
    free(counter);
}

/* Rank 0 has posted more short receives than the MPI library can buffer messages for. */
static void posted_receives(int way)
{
    enum { MESSAGES = 5000 };
    int *values = allocate(MESSAGES, sizeof *values);
    MPI_Request *requests = allocate(MESSAGES, sizeof(MPI_Request));
    for (int step = 1; another_step(); step++) {
        for (int i = 0; rank == 0 && i < MESSAGES; i++)
            MPI_Irecv(&values[i], 1, MPI_INT, last_rank, 0, MPI_COMM_WORLD, &requests[i]);
        section_start_late(LATE_US);
        for (int i = 0; rank == last_rank && i < MESSAGES; i++)
            MPI_Send(&(int){step + i}, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        await_all_ranks(way);
        if (rank == 0)
            MPI_Waitall(MESSAGES, requests, no_statuses);
        section_end();
        if (rank == 0)
            require_filled(values, MESSAGES, step);
    }
    free(requests);
    free(values);
}

/* The sender must pack a strided message piece by piece, so the receiver cannot fetch it alone. */
enum { STRIDED_INTS = 1 << 19, STRIDE = 2 };

static MPI_Request start_strided_send(int *values, int step)
{
    MPI_Datatype strided;
    MPI_Request request;
    fill(values, STRIDED_INTS, STRIDE, step);
    MPI_Type_vector(STRIDED_INTS, 1, STRIDE, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Isend(values, 1, strided, last_rank, 0, MPI_COMM_WORLD, &request);
    MPI_Type_free(&strided);
    return request;
}

/* The last rank enters the collective only when it has rank 0's message. */
static void strided_send(int way)
{
    int *values = allocate(STRIDED_INTS, STRIDE * sizeof *values);
    for (int step = 1; another_step(); step++) {
        MPI_Request request = rank == 0 ? start_strided_send(values, step) : MPI_REQUEST_NULL;
        section_start_late(LATE_US);
        if (rank == last_rank)
            MPI_Recv(values, STRIDED_INTS, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        await_all_ranks(way);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        section_end();
        if (rank == last_rank)
            require_filled(values, STRIDED_INTS, step);
    }
    free(values);
}

/* Until the message has arrived, rank 0 calls nothing but short allreduces, none of which waits
 * for long. */
static void driven_send(int way)
{
    int *values = allocate(STRIDED_INTS, STRIDE * sizeof *values);
    for (int step = 1; another_step(); step++) {
        MPI_Request request = rank == 0 ? start_strided_send(values, step) : MPI_REQUEST_NULL;
        section_start();
        if (rank == last_rank)
            MPI_Irecv(values, STRIDED_INTS, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        for (int arrived = 0; !sum_over(MPI_COMM_WORLD, way, arrived);)
            if (rank == last_rank)
                MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        section_end();
        if (rank == last_rank)
            require_filled(values, STRIDED_INTS, step);
    }
    free(values);
}

/* The last rank enters the collective only when one of the MPI library's own is complete. */
static void host_collective(int way)
{
    enum { COUNT = 1 << 18 };
    int *values = allocate(COUNT, sizeof *values), *sums = allocate(COUNT, sizeof *sums);
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (int step = 1; another_step(); step++) {
        MPI_Request request;
        fill_summands(values, COUNT, step);
        section_start_late(LATE_US);
        PMPI_Iallreduce(values, sums, COUNT, MPI_INT, MPI_SUM, comm, &request);
        if (rank == last_rank)
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        await_all_ranks(way);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        section_end();
        require_sums(sums, COUNT, step);
    }
    MPI_Comm_free(&comm);
    free(sums);
    free(values);
}

/* Rank 0's write can go on while it waits for the last rank; what is left of it then counts. The
 * view has holes, so that the write has many pieces. */
static void file_write(int way)
{
    enum { PIECE = 1 << 10, COUNT = 256 * PIECE };
    int *values = allocate(COUNT, sizeof *values), *stored = allocate(COUNT, sizeof *stored);
    MPI_File file = MPI_FILE_NULL;
    if (rank == 0) {
        int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
        require(MPI_File_open(MPI_COMM_SELF, "bystander.data", mode, MPI_INFO_NULL, &file) ==
                    MPI_SUCCESS,
                "to create bystander.data");
        MPI_Datatype pieces;
        MPI_Type_vector(COUNT / PIECE, PIECE, 2 * PIECE, MPI_INT, &pieces);
        MPI_Type_commit(&pieces);
        MPI_File_set_view(file, 0, MPI_INT, pieces, "native", MPI_INFO_NULL);
        MPI_Type_free(&pieces);
    }
    for (int step = 1; another_step(); step++) {
        MPI_Request request = MPI_REQUEST_NULL;
        if (rank == 0) {
            fill(values, COUNT, 1, step);
            MPI_File_iwrite_at(file, 0, values, COUNT, MPI_INT, &request);
        }
        section_start_late(LATE_US);
        await_all_ranks(way);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        section_end();
        if (rank == 0) {
            MPI_File_read_at(file, 0, stored, COUNT, MPI_INT, MPI_STATUS_IGNORE);
            require_filled(stored, COUNT, step);
        }
    }
    if (rank == 0)
        MPI_File_close(&file);
    free(stored);
    free(values);
}

/* Times a collective from the late rank's entry until all ranks have left. */
static void late_peer(int way)
{
    while (another_step()) {
        section_start_late(LATE_US);
        await_all_ranks(way);
        section_end();
    }
}

static void *spin_until(void *flag)
{
    while (!*(atomic_bool *)flag)
        continue;
    return NULL;
}

static void compute(int products)
{
    volatile double value = 1;
    for (int i = 0; i < products; i++)
        value = value * 1.0000001;
}

/* A second thread inherits the rank's core, and keeps it for a whole time slice if the master
 * thread yields. The ranks take turns to be some tens of microseconds late. */
static void busy_thread(int way)
{
    enum { COLLECTIVES = 100, PRODUCTS = 15000 };
    atomic_bool stop = false;
    pthread_t thread;
    require(pthread_create(&thread, NULL, spin_until, &stop) == 0, "to start a thread");
    while (another_step()) {
        section_start();
        for (int i = 0; i < COLLECTIVES; i++) {
            compute(i % size == rank ? 2 * PRODUCTS : PRODUCTS);
            await_all_ranks(way);
        }
        section_end();
    }
    stop = true;
    pthread_join(thread, NULL);
}

typedef struct worker {
    pthread_t thread;
    MPI_Comm comm;
    int way;
} worker;

static void *sum_repeatedly(void *context)
{
    enum { COLLECTIVES = 200 };
    const worker *self = context;
    for (int i = 0; i < COLLECTIVES; i++)
        require(sum_over(self->comm, self->way, i) == size * i, "the sum over all ranks");
    return NULL;
}

/* Threads that share the rank's core each have a communicator. The one that runs may be waiting
 * for a peer's thread that does not. */
static void waiting_threads(int way)
{
    worker workers[4];
    for (size_t i = 0; i < LENGTH(workers); i++) {
        workers[i].way = way;
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].comm);
    }
    while (another_step()) {
        section_start();
        for (size_t i = 0; i < LENGTH(workers); i++) {
            worker *one = &workers[(i + (size_t)rank) % LENGTH(workers)];
            require(pthread_create(&one->thread, NULL, sum_repeatedly, one) == 0,
                    "to start a thread");
        }
        for (size_t i = 0; i < LENGTH(workers); i++)
            pthread_join(workers[i].thread, NULL);
        section_end();
    }
    for (size_t i = 0; i < LENGTH(workers); i++)
        MPI_Comm_free(&workers[i].comm);
}

const program waiting_programs[] = {
    {.name = "fetch_and_op", .run = fetch_and_op, .variants = barrier_ways},
    {.name = "posted_receives", .run = posted_receives, .variants = barrier_ways},
    {.name = "strided_send", .run = strided_send, .variants = barrier_ways},
    {.name = "host_collective", .run = host_collective, .variants = barrier_ways},
    {.name = "file_write", .run = file_write, .variants = barrier_ways},
    {.name = "driven_send", .run = driven_send, .variants = allreduce_ways},
    {.name = "late_peer", .run = late_peer, .variants = barrier_ways},
    {.name = "busy_thread",
     .run = busy_thread,
     .variants = barrier_ways,
     .threads = MPI_THREAD_FUNNELED},
    {.name = "waiting_threads",
     .run = waiting_threads,
     .variants = allreduce_ways,
     .threads = MPI_THREAD_MULTIPLE},
    {0}};
