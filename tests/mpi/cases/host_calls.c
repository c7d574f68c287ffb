/* Programs that spend their time in MPI calls other than collectives, for the report. Each makes
 * its file in the current folder. */
#include "mpi/cases/cases.h"

#include <stdlib.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum { NUMBERS = 1000, WRITES = 3 };

static MPI_File open_file(void)
{
    MPI_File file;
    CHECK(MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file) == 0);
    return file;
}

CASE(writes_and_reads_a_file)
{
    static int written[NUMBERS], read[NUMBERS];
    for (int i = 0; i < NUMBERS; i++)
        written[i] = rank + i;
    MPI_Datatype ten;
    MPI_Type_contiguous(10, MPI_INT, &ten);
    MPI_Type_commit(&ten);
    MPI_File file = open_file();
    MPI_Offset own = rank * (MPI_Offset)sizeof written;
    for (int i = 0; i < WRITES; i++)
        CHECK(MPI_File_write_at_all(file, own, written, NUMBERS / 10, ten, MPI_STATUS_IGNORE) == 0);
    CHECK(MPI_File_read_at_all_begin(file, own, read, NUMBERS, MPI_INT) == 0);
    CHECK(MPI_File_read_at_all_end(file, read, MPI_STATUS_IGNORE) == 0);
    CHECK(read[NUMBERS - 1] == rank + NUMBERS - 1);
    MPI_Request request;
    CHECK(MPI_File_iread_at(file, own, read, 5, MPI_INT, &request) == 0);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 1)
        CHECK(MPI_File_write_at(file, 0, written, 7, MPI_INT, MPI_STATUS_IGNORE) == 0);
    CHECK(MPI_File_write(file, written, 1, MPI_DATATYPE_NULL, MPI_STATUS_IGNORE) != 0);
    MPI_File_close(&file);
    MPI_Type_free(&ten);
    check_sum(WORLD, 0);
}

CASE(syncs_a_file)
{
    MPI_File file = open_file();
    MPI_File_sync(file);
    MPI_File_close(&file);
    MPI_Barrier(WORLD);
}

CASE(meets_after_a_collective_write)
{
    MPI_File file = open_file();
    MPI_File_write_all(file, &size, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_File_close(&file);
}

/* Rank 1 ends the job once rank 0's report, which the caller names in $COLL_REPORT, shows the call
 * that rank 0 is stuck in. */
CASE(is_stuck_in_opening_a_file)
{
    if (rank == 0)
        open_file();
    while (system("tr -d ' \\n' <\"$COLL_REPORT\" | grep -q 'in_io.:{.function.:.MPI_File_open'") !=
           0)
        usleep(20000);
    MPI_Abort(WORLD, 1);
}

static void wait_for_a_message(void)
{
    MPI_Request request;
    int got = -1;
    MPI_Irecv(&got, 1, MPI_INT, rank, 0, WORLD, &request);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(got == rank);
}

/* On two ranks. It waits for a message before and after its first nonblocking collective, at which
 * libcoll takes the waits over. */
CASE(makes_one_call_of_each_group)
{
    int value = rank, *exposed;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(value == 1 - rank);
    wait_for_a_message();
    MPI_Request request;
    MPI_Ibarrier(WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    wait_for_a_message();
    MPI_Win window;
    /* MPICH 4.0 misplaces a put into a window that is not aligned to 16 bytes. */
    MPI_Win_allocate(64, sizeof(int), MPI_INFO_NULL, WORLD, &exposed, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    CHECK(*exposed == 1 - rank);
    MPI_Win_free(&window);
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_free(&copy);
}
